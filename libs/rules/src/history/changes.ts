import type { ContextWriter, PayloadData } from '#context';
import type { DecisionEvent, DecisionHistory, LedgerEvent } from '#kernel';
import { redactJson } from '#redaction';
import type { CompiledWindow } from '../compile-rules.js';
import { convertRawNumbers } from '../numbers.js';
import { type Configuration, getRuleSet, type RuleSet } from '../rule-set.js';
import { buildWindowVariables, evaluateEntry } from './items.js';
import { getPartitionKey, type HistoryChange } from './partition-log.js';
import { findTransition } from './transitions.js';

export interface HistoryEvent {
  event: LedgerEvent;
  data: PayloadData;
  /** For an event about a call: the decision and the earlier events about it. */
  history: DecisionHistory | undefined;
  /** The stored payload of the decision. */
  payload: string | undefined;
}

const findDecision = ({ event, history }: HistoryEvent): DecisionEvent | undefined =>
  event.type === 'decision' ? event : history?.decision;

/** The windows that `recorded` may change. Only a breach counts without a call. */
export function findWindows(recorded: HistoryEvent, { windows }: RuleSet): CompiledWindow[] {
  const decision = findDecision(recorded);
  return decision
    ? windows.findMatching(decision)
    : windows.items.filter(({ definition }) => definition.status === 'breach');
}

/** What `recorded` changes in `windows`, by partition key. */
export function computeChanges(
  recorded: HistoryEvent,
  windows: CompiledWindow[],
  ruleSet: RuleSet,
): Map<string, HistoryChange> {
  const { event, history, data, payload } = recorded;
  const decision = findDecision(recorded);
  const call = ('about' in event && event.about) || event.id;
  const { gained, lost } = findTransition(event, history);
  const changes = new Map<string, HistoryChange>();
  let variables: object | undefined;
  const getVariables = (): object => (variables ??= buildWindowVariables(decision!, payload));
  for (const window of windows) {
    const { definition, digest } = window;
    const id = ruleSet.getWindowId(window);
    const getChange = (): HistoryChange =>
      changes.getOrInsert(getPartitionKey(definition, decision), { call });
    if (lost?.[1].includes(definition.status))
      (getChange().released ??= { call: lost[0], windows: [] }).windows.push(id);
    if (!gained.includes(definition.status)) continue;
    const stored = data.history?.[digest];
    const entry = stored === undefined ? evaluateEntry(window, getVariables) : stored;
    if (entry !== false) (getChange().items ??= {})[id] = entry;
  }
  return changes;
}

/** Applies a recorded event to the windows in force. */
export function evolveHistory(
  context: ContextWriter,
  recorded: HistoryEvent,
  configuration: Configuration,
): void {
  const ruleSet = getRuleSet(configuration);
  const windows = findWindows(recorded, ruleSet);
  if (windows.length === 0) return;
  const lifetimeMs = Math.max(...windows.map(({ definition }) => definition.seconds)) * 1_000;
  for (const [key, change] of computeChanges(recorded, windows, ruleSet))
    context.append(key, change, lifetimeMs);
}

/** The entries of the `executed` windows for a tool's `result`, of which nothing else is stored. */
export function evaluateResult(
  decision: DecisionEvent,
  payload: string | undefined,
  result: unknown,
  configuration: Configuration,
): PayloadData['history'] {
  const windows = getRuleSet(configuration)
    .windows.findMatching(decision)
    .filter(({ definition }) => definition.status === 'executed');
  if (windows.length === 0) return undefined;
  let variables: object | undefined;
  const getVariables = (): object =>
    (variables ??= {
      ...buildWindowVariables(decision, payload),
      result: convertRawNumbers(redactJson(result ?? null)),
    });
  return Object.fromEntries(
    windows.map((window) => [window.digest, evaluateEntry(window, getVariables)]),
  );
}
