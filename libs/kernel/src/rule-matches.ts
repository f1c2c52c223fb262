// What the matches of a policy's `rules` mean for a call.
import type { CallCommand, DecisionContext } from './commands.js';
import type { Verdict } from './enums.js';
import type { RuleMatch, Violation } from './events.js';

type MatchedCall = Pick<CallCommand, 'ruleMatches'>;

/** The `kind` of a violation that a rule's `penalty` recorded. */
const ruleKind = 'rule';

/** The matches with `effect`, apart from those of rules in shadow mode. */
export const listRuleMatches = ({ ruleMatches = [] }: MatchedCall, effect: Verdict): RuleMatch[] =>
  ruleMatches.filter((match) => match.effect === effect && !match.shadow);

export const hasRuleMatch = (call: MatchedCall, effect: Verdict): boolean =>
  call.ruleMatches !== undefined && listRuleMatches(call, effect).length > 0;

/** How many reviewers must approve `call`. At 0, a Yes in the client's prompt is enough. */
export const countRequiredReviewers = (call: MatchedCall): number =>
  Math.max(0, ...listRuleMatches(call, 'ask').map(({ reviewers = 0 }) => reviewers));

/** The more severe of `violation` and the penalties of the rules that deny `call`. */
export function applyRulePenalty(
  call: MatchedCall,
  violation: Violation | undefined,
  { now, policy }: DecisionContext,
): Violation | undefined {
  if (!call.ruleMatches || violation?.type === 'breach') return violation;
  const penalties = listRuleMatches(call, 'deny').map(({ penalty }) => penalty);
  if (penalties.includes('breach')) return { type: 'breach', kind: ruleKind };
  if (violation || !penalties.includes('strike')) return violation;
  return { type: 'strike', kind: ruleKind, until: now + policy.relations.strike_seconds * 1_000 };
}
