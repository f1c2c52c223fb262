import { isJsonObject, isRawNumber } from '#common/json';
import { truncateText } from '#common/text';
import type { DecisionEvent } from '#kernel';
import { redactText } from '#redaction';
import type { WindowSnapshot } from './history/read.js';
import type { CompiledRule } from './compile-rules.js';
import { type Configuration, getRuleSet } from './rule-set.js';

const countedCallsMax = 20;
const errorCharactersMax = 300;

/** Why a rule matched. It is stored in the decision's erasable payload. */
export interface RuleTrace {
  id: string;
  message?: string;
  when?: string;
  /** Why the expression failed, if it did. */
  error?: string;
  /** The numbers that `when` names, by path. Text stays in the stored call, without its secrets. */
  values: Record<string, unknown>;
  /** The ids of the newest decisions in the windows that it read. */
  counted: string[];
}

function findNumber(variables: object, path: string[]): unknown {
  if (path[0] === 'history' && path[2] === 'items') return undefined;
  const value = path.reduce<unknown>(
    (parent, key) => (isJsonObject(parent) ? parent[key] : undefined),
    variables,
  );
  if (typeof value === 'bigint') return Number(value);
  return typeof value === 'number' || isRawNumber(value) ? value : undefined;
}

/** An error may quote an argument without the name that marks it as a secret, so that part is cut. */
function formatError(error: string, when = ''): string {
  const [, cause, detail = ''] = /^(.*?)(?:: | ["'])(.*)$/s.exec(error) ?? [];
  const isSafe = cause === undefined || cause.includes('overload') || when.includes(detail);
  return truncateText(redactText(isSafe ? error : cause), errorCharactersMax);
}

/** `variables` must hold no secret. */
export function describeMatch(
  { definition: { id, message, when }, condition, windows }: CompiledRule,
  variables: object,
  snapshots: ReadonlyMap<string, WindowSnapshot>,
  error: string | undefined,
): RuleTrace {
  const values = (condition?.paths ?? []).map(
    (path) => [path.join('.'), findNumber(variables, path)] as const,
  );
  const items = windows.flatMap(
    ({ digest }) => snapshots.get(digest)?.listNewest(countedCallsMax) ?? [],
  );
  return {
    id,
    message,
    when,
    error: error && formatError(error, when),
    values: Object.fromEntries(values.filter(([, value]) => value !== undefined)),
    counted: [...new Set(items.map(({ decisionId }) => decisionId))],
  };
}

/** For the agent and the user, a sentence about each rule that stopped `decision`. */
export function formatTraces(
  decision: DecisionEvent,
  configuration: Configuration,
  traces: RuleTrace[] = [],
): string[] {
  if (decision.verdict === 'allow') return [];
  return (decision.rules ?? []).map((id) => {
    const trace = traces.find((each) => each.id === id);
    const cause = trace?.error;
    if (decision.rule_matches!.find((match) => match.id === id)!.failed)
      return `The rule ${id} could not be evaluated${cause ? `: ${cause}` : ''}.`;
    // A retry has no traces.
    const rules = getRuleSet(configuration).rules.findMatching(decision);
    const message = (trace ?? rules.find(({ definition }) => definition.id === id)?.definition)
      ?.message;
    return message
      ? `The rule ${id} says: ${message.replace(/(?<![.!?])$/, '.')}`
      : `The rule is ${id}.`;
  });
}
