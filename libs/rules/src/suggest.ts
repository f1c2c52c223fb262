// Proposes narrow rules from the calls that people answered.
import { hash } from 'node:crypto';
import { isJsonObject } from '#common/json';
import type { RuleSuggestion } from '#contract';
import { type DecisionEvent, getRootAgentId } from '#kernel';
import { placeholder } from '#redaction';
import { CompiledRules } from './compile-rules.js';
import { resetBudget } from './expression/budget.js';
import { evaluateCondition } from './expression/compile.js';

const answersMin = 3;
const literalCharactersMax = 200;
const identifierPattern = /^(?!(?:in|true|false|null)$)[a-z_]\w*$/i;
const addressPattern = /^[\w.+-]+@([a-z\d.-]+)$/i;

export interface AnsweredCall {
  decision: DecisionEvent;
  input: Record<string, unknown>;
  isApproved: boolean;
}

type Effect = 'allow' | 'deny';

/** A rule that allows settles no finding about a call's text, and no rule that asks. */
const canBeAllowed = ({ reason, guard }: DecisionEvent): boolean =>
  reason === 'no_judge' ||
  reason === 'external_effect' ||
  (reason === 'flagged' && !!guard.guessed);

/** A redacted text equals no argument of a live call. */
const isLiteral = (value: unknown): boolean =>
  typeof value === 'boolean' ||
  (typeof value === 'string' &&
    value.length <= literalCharactersMax &&
    !value.includes(placeholder));

/** A condition that `values` all meet, if they have something in common. */
function describeValues(field: string, values: unknown[], effect: Effect): string | undefined {
  if (values.every(isJsonObject)) return describeObjects(field, values, effect);
  const distinct = [...new Set(values)];
  if (values.every(isLiteral) && distinct.length * answersMin <= values.length) {
    const literals = distinct.map((value) => JSON.stringify(value)).join(', ');
    return distinct.length === 1 ? `${field} == ${literals}` : `${field} in [${literals}]`;
  }
  if (values.every((value) => typeof value === 'number')) {
    const [min, max] = [Math.min(...values), Math.max(...values)];
    if (effect === 'deny') return `${field} >= ${min}`;
    return `${field} ${min > 0 ? '> 0' : `>= ${min}`} && ${field} <= ${max}`;
  }
  const [domain, ...others] = new Set(
    values.map((value) =>
      typeof value === 'string' ? addressPattern.exec(value)?.[1] : undefined,
    ),
  );
  if (!domain || others.length > 0) return undefined;
  return `${field}.matches(r'^[\\w.+-]+@${domain.replaceAll('.', '\\.')}$')`;
}

function describeObjects(
  path: string,
  objects: AnsweredCall['input'][],
  effect: Effect,
): string | undefined {
  const names = [...new Set(objects.flatMap(Object.keys))];
  const conditions = names.flatMap((name) => {
    const field = identifierPattern.test(name)
      ? `${path}.${name}`
      : `${path}[${JSON.stringify(name)}]`;
    const values = objects.map((object) => object[name]);
    return describeValues(field, values, effect) ?? [];
  });
  // An argument that nobody approved may change what the call does.
  if (effect === 'allow') conditions.push(`${path}.all(name, name in ${JSON.stringify(names)})`);
  return conditions.join(' && ') || undefined;
}

/** Whether `rule` holds for exactly the calls that got the answer that it would give. */
function isConsistent(rule: RuleSuggestion['rule'], calls: AnsweredCall[]): boolean {
  const { condition } = new CompiledRules({ rules: [rule], history: {} }).rules[0]!;
  return calls.every(({ input, isApproved }) => {
    resetBudget();
    try {
      return evaluateCondition(condition, { input }) === (isApproved === (rule.effect === 'allow'));
    } catch {
      return false;
    }
  });
}

function suggestRule(calls: AnsweredCall[], effect: Effect): RuleSuggestion | undefined {
  const support = calls.filter(({ isApproved, decision }) =>
    effect === 'allow' ? isApproved && canBeAllowed(decision) : !isApproved,
  );
  if (support.length < answersMin) return undefined;
  const { tool, agent_id, scope } = support[0]!.decision;
  const inputs = support.map(({ input }) => input);
  // A `*` in a name would make it a pattern.
  if ([tool, agent_id, scope].some((name) => name.includes('*'))) return undefined;
  const settings = {
    tools: [tool],
    agents: [getRootAgentId(agent_id)],
    scopes: support.every(({ decision }) => decision.scope === scope) ? [scope] : undefined,
    when: describeObjects('input', inputs, effect),
    effect,
  };
  const suffix = hash('sha256', JSON.stringify(settings)).slice(0, 4);
  const rule = { id: `${effect}-${tool.replace(/\W/g, '_').slice(-50)}-${suffix}`, ...settings };
  const opposed = calls.filter(({ isApproved }) => isApproved !== (effect === 'allow'));
  return isConsistent(rule, [...support, ...opposed])
    ? { rule, answers: support.length }
    : undefined;
}

/** Calls are compared within one agent and tool, and a shell command only with itself. Most answers first. */
export function suggestRules(calls: AnsweredCall[]): RuleSuggestion[] {
  const groups = Map.groupBy(
    calls.filter(({ input: { command } }) => command === undefined || isLiteral(command)),
    ({ decision: { agent_id, tool }, input }) =>
      JSON.stringify([getRootAgentId(agent_id), tool, input.command]),
  );
  return [...groups.values()]
    .flatMap((group) => [suggestRule(group, 'allow'), suggestRule(group, 'deny')])
    .filter((suggestion) => suggestion !== undefined)
    .sort((left, right) => right.answers - left.answers);
}
