import {
  type CallCommand,
  type Facts,
  type Finding,
  type GuardReport,
  type Judgment,
  findJudgmentBypass,
  type WithEventId,
  type DecisionContext,
} from '#kernel';

export interface UnjudgedCall extends Omit<
  WithEventId<CallCommand>,
  'type' | 'judgment' | 'findings'
> {
  /** Replaces the findings that the guard and the judgment imply, for a scripted scenario. */
  buildFindings?: (judgment: Judgment, guard: GuardReport) => Finding[];
}

export type DecisionPlan = { status: 'needs_judgment' } | { status: 'ready'; judgment: Judgment };

/** Whether the policy requires a model's judgment of `call`, given the agent's `facts`. */
export function planDecision(
  facts: Facts,
  call: Omit<UnjudgedCall, 'id'>,
  context: DecisionContext,
): DecisionPlan {
  const judgment = findJudgmentBypass(facts, call, context);
  return judgment ? { status: 'ready', judgment } : { status: 'needs_judgment' };
}

export function buildCallCommand(call: UnjudgedCall, judgment: Judgment): WithEventId<CallCommand> {
  // No spread: this runs for every decision, and a fixed object shape is faster.
  const { id, agent_id, session_id, scope, tool, retry, digest, attended, guard, context } = call;
  const { principal, project, ruleMatches, supersedes } = call;
  const findings = call.buildFindings?.(judgment, guard);
  return {
    type: 'call',
    id,
    agent_id,
    session_id,
    scope,
    tool,
    retry,
    digest,
    attended,
    guard,
    context,
    principal,
    project,
    ruleMatches,
    supersedes,
    judgment,
    findings,
  };
}
