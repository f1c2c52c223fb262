import { findProject, getProjectScope, type Policy } from '#kernel';
import type { Configuration } from '#rules';
import { AnswerSet } from './answer-set.js';
import type { ClassifiedCall, ToolCallInput } from './classify.js';
import type { WorkspaceInspector } from './inspector.js';
import type { UnjudgedCall } from './plan.js';
import type { PreparedCall } from './record.js';

export interface DecisionRequest extends Omit<UnjudgedCall, 'guard'>, ToolCallInput {
  instruction?: PreparedCall['instruction'];
  /** For a caller that cannot set the task, which could otherwise drop it by naming a new session. */
  requiresTask?: boolean;
  /** Set only if the call runs on this machine. */
  inspector?: WorkspaceInspector;
}

/** Undefined if `policy` uses no context, so that the guard asks no questions. */
export const createAnswerSet = (policy: Policy): AnswerSet | undefined =>
  policy.context.enabled ? new AnswerSet() : undefined;

export function prepareCall(
  request: DecisionRequest,
  { guard, text: payload, facts }: ClassifiedCall,
  { policy, globalState }: Configuration,
  answerSet: AnswerSet | undefined,
): PreparedCall {
  const { id, agent_id, session_id, scope, tool, retry, digest, attended, instruction } = request;
  const call: UnjudgedCall = {
    id,
    agent_id,
    session_id,
    scope,
    tool,
    retry,
    digest,
    attended,
    guard,
    principal: request.principal,
    project: request.project,
  };
  if (request.buildFindings) call.buildFindings = request.buildFindings;
  const analysis = answerSet && { facts, answerSet };
  const ruleInput = { input: request.input, effects: facts.effects };
  const projectVersion = findProject(globalState, getProjectScope(call))?.version;
  return {
    call,
    policyDigest: policy.digest,
    projectVersion,
    payload,
    instruction,
    analysis,
    ruleInput,
  };
}
