import type { Effect } from '#guard';
import type { Call, DecisionHistory, GuardReport } from '#kernel';
import { hasExecuted, isCountedWhenDecided, isReleased } from '#kernel';
import { type Backfill, evaluateRules, getRuleSet, type RuleEvaluation } from '#rules';
import type { WriteContext } from './store.js';

/** What the rules see. `input` has its secrets. */
export interface RuleInput {
  input: unknown;
  effects: Effect[];
}

export function applyRules(
  { agentContext: context, policy, globalState, now }: WriteContext,
  call: Call & { guard: GuardReport; supersedes?: string },
  ruleInput: RuleInput | undefined,
  backfill: Backfill,
): RuleEvaluation | undefined {
  const source = { context, policy, globalState, now, backfill, supersedes: call.supersedes };
  return ruleInput && evaluateRules(call, ruleInput.input, ruleInput.effects, source);
}

/** Whether a retried call that its windows do not count could pass a limit with its stored verdict. */
export function mayExceedLimit(
  context: WriteContext,
  { decision, outcomes }: DecisionHistory,
  ruleInput: RuleInput | undefined,
  backfill: Backfill,
): boolean {
  const call = decision!;
  if (call.verdict === 'deny' || outcomes.some(hasExecuted)) return false;
  if (getRuleSet(context).windows.findMatching(call).length === 0) return false;
  if (isCountedWhenDecided(call)) return isReleased(outcomes);
  const matches = applyRules(context, call, ruleInput, backfill)?.matches ?? [];
  return matches.some(({ effect, shadow }) => effect === 'deny' && !shadow);
}
