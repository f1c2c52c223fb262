// A window that a policy switch added is filled from the ledger until it is as old as its duration.
import type { PayloadData } from '#context';
import { buildDecisionHistory, type DecisionContext, type LedgerEvent } from '#kernel';
import { type Configuration, getRuleSet } from '../rule-set.js';
import { computeChanges, findWindows } from './changes.js';
import type { TimedChange } from './partition-log.js';

/** What the rules read of an agent's chain that its context does not have. */
export interface Backfill {
  /** By partition key, oldest first. */
  changes: ReadonlyMap<string, TimedChange[]>;
  /** The time of the agent's first event, if a rule reads its age. */
  startedAt?: number;
}

export interface StoredEvent {
  event: LedgerEvent;
  payload: string | undefined;
}

/** The part of an agent's chain that fills the new windows. */
export interface BackfillRange {
  fromTime: number;
  /** Only events decided under an earlier `GlobalState.version`. */
  beforeVersion: number;
  /** Patterns of tool names. Undefined for every tool. */
  tools: string[] | undefined;
}

/** Undefined if every window has seen all of its calls. */
export function findBackfillRange(context: DecisionContext): BackfillRange | undefined {
  const { policy, now } = context;
  const { windows, origins, backfillEnds } = getRuleSet(context);
  const newWindows = windows.items.filter(({ digest }) => now < (backfillEnds.get(digest) ?? 0));
  if (newWindows.length === 0) return undefined;
  const definitions = newWindows.map(({ definition }) => definition);
  return {
    // A call can enter a window when its review ends, long after it was decided.
    fromTime:
      now -
      (Math.max(...definitions.map(({ seconds }) => seconds)) + policy.reviews.ask_seconds) * 1_000,
    beforeVersion: Math.max(...newWindows.map(({ digest }) => origins[digest]!.version)),
    tools: definitions.every(({ tools }) => tools)
      ? definitions.flatMap(({ tools }) => tools!)
      : undefined,
  };
}

/** `events` are those of a `BackfillRange`, oldest first. */
export function buildBackfillChanges(
  events: StoredEvent[],
  configuration: Configuration,
): Backfill['changes'] {
  const ruleSet = getRuleSet(configuration);
  const changes = new Map<string, TimedChange[]>();
  const calls = new Map<string, { events: LedgerEvent[]; payload: string | undefined }>();
  for (const { event, payload } of events) {
    const about = 'about' in event ? event.about : undefined;
    const call = about ? calls.get(about) : calls.getOrInsert(event.id, { events: [], payload });
    if (!call) continue;
    const history = buildDecisionHistory(call.events);
    const data = about ? (JSON.parse(payload ?? '{}') as PayloadData) : {};
    const recorded = { event, data, history, payload: call.payload };
    const windows = findWindows(recorded, ruleSet).filter(
      ({ digest }) => event.regime < ruleSet.origins[digest]!.version,
    );
    for (const [key, change] of computeChanges(recorded, windows, ruleSet))
      changes.getOrInsert(key, []).push({ ...change, at: event.at });
    call.events.push(event);
  }
  return changes;
}
