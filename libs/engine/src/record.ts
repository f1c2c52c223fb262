import { answerQuestions, assessCall, type CallFacts, type ContextAssessment } from '#context';
import type { AnswerMap } from '#guard';
import {
  canReuseDecision,
  buildDecisionHistory,
  type Command,
  type DecisionContext,
  type DecisionEvent,
  findProject,
  getFactsAt,
  getProjectScope,
  type DecisionHistory,
  getFactsOnClock,
  getRootAgentId,
  isAllowWithheld,
  type Judgment,
} from '#kernel';
import { formatTraces, type RuleEvaluation } from '#rules';
import type { AnswerSet } from './answer-set.js';
import { applyRules, mayExceedLimit, type RuleInput } from './apply-rules.js';
import type { BackfillSource } from './backfills.js';
import { buildCallCommand, planDecision, type UnjudgedCall } from './plan.js';
import { extendPayload, type SaltedPayload } from './salted-payload.js';
import { removeSeenSecrets } from './seen-secrets.js';
import { findIdempotentEvent, type WriteContext } from './store.js';

export interface PreparedCall {
  call: UnjudgedCall;
  /** The digest of the policy under which the call was classified and judged. */
  policyDigest: string;
  /** The version of the call's project at that time, if it has one. */
  projectVersion?: number;
  payload?: SaltedPayload;
  /** The task that came with the call, recorded before the decision. */
  instruction?: { command: Command; text: SaltedPayload };
  /** The input of the context's detectors. Omitted if the policy turns them off, or for a scripted call. */
  analysis?: { facts: CallFacts; answerSet: AnswerSet };
  /** Omitted for a scripted call. */
  ruleInput?: RuleInput;
}

export type DecisionOutcome =
  /** `details` are sentences about the matches of the context and the rules, for the reply. */
  | { status: 'recorded' | 'duplicate'; event: DecisionEvent; details?: string[] }
  /** The call must be classified again, with the context's `answers` to the guard's questions. */
  | { status: 'needs_answers'; answers: AnswerMap; event?: never }
  /** The agent's calls from before the policy switch must be loaded for `context`. */
  | { status: 'needs_backfill'; context: DecisionContext; event?: never }
  /** `payload` is what the judge may see. */
  | { status: 'needs_judgment'; stateVersion: number; payload?: SaltedPayload; event?: never }
  | { status: 'policy_changed'; event?: never };

/** One synchronous attempt to decide a call. Without `judgment`, it may ask for one. */
export function recordDecision(
  context: WriteContext,
  prepared: PreparedCall,
  judgment: Judgment | undefined,
  backfills: BackfillSource,
): DecisionOutcome {
  const { policy, globalState, now } = context;
  const { policyDigest, instruction } = prepared;
  let { call } = prepared;
  const projectVersion = findProject(globalState, getProjectScope(call))?.version;
  if (policy.digest !== policyDigest || projectVersion !== prepared.projectVersion)
    return { status: 'policy_changed' };

  const backfill = backfills.find(getRootAgentId(call.agent_id), context);
  if (!backfill) return { status: 'needs_backfill', context: { policy, globalState, now } };

  const stored = findIdempotentEvent(context, call.retry, 'call_id') as DecisionEvent | undefined;
  const history = stored && buildDecisionHistory(context.getHistory(stored.id));
  const isReusable = history && canReuseDecision(context.state.facts, history, now);
  if (isReusable && !mayExceedLimit(context, history, prepared.ruleInput, backfill)) {
    const assessment = stored.context && assessContext(context, prepared);
    const details = [...formatTraces(stored, context), ...(assessment?.details ?? [])];
    return { status: 'duplicate', event: stored, details };
  }
  const answers = findChangedAnswers(context, prepared);
  if (answers) return { status: 'needs_answers', answers };
  // A retry's task is already stored; a second copy would become the user's latest instruction.
  if (instruction && !stored) context.record(instruction.command, instruction.text);

  const assessment = assessContext(context, prepared);
  if (assessment?.report) call = { ...call, context: assessment.report };
  if (history && isUnusedAllow(history)) call = { ...call, supersedes: stored.id };
  const evaluation = applyRules(context, call, prepared.ruleInput, backfill);
  if (evaluation) call = { ...call, ruleMatches: evaluation.matches };
  const payload = finishPayload(context, prepared, evaluation);
  if (!judgment) {
    const plan = planDecision(getFactsOnClock(context.state, now), call, context);
    if (plan.status !== 'ready')
      return { status: plan.status, stateVersion: context.state.version, payload };
    judgment = plan.judgment;
  }
  const command = buildCallCommand(call, judgment);
  if (history && isAllowWithheld(history)) command.flaggedAttempt = stored.id;
  const event = context.record(command, payload) as DecisionEvent;
  const details = [
    ...formatTraces(event, context, evaluation?.traces),
    ...(assessment?.details ?? []),
  ];
  return { status: 'recorded', event, details };
}

const isUnusedAllow = ({ decision, outcomes }: DecisionHistory): boolean =>
  decision?.verdict === 'allow' && !outcomes.includes('executed');

/** The context's answers to the guard's questions, if the call was classified with others. */
function findChangedAnswers(
  { agentContext }: WriteContext,
  { call, analysis }: PreparedCall,
): AnswerMap | undefined {
  if (!analysis || analysis.facts.questions.length === 0) return undefined;
  const { questions } = analysis.facts;
  const answers = answerQuestions(agentContext, call, questions);
  return analysis.answerSet.isCurrent(questions, answers) ? undefined : answers;
}

/** Adds the rules' traces, and removes the secrets that only the session's context can recognize. */
function finishPayload(
  { agentContext }: WriteContext,
  { call, payload, analysis }: PreparedCall,
  evaluation: RuleEvaluation | undefined,
): SaltedPayload | undefined {
  if (!payload) return undefined;
  if (evaluation?.traces.length) payload = extendPayload(payload, { rules: evaluation.traces });
  return removeSeenSecrets(
    agentContext,
    call.session_id,
    payload,
    analysis?.facts.flow.disclosures,
  );
}

function assessContext(
  { agentContext, state, now, globalState, policy }: WriteContext,
  { call, analysis }: PreparedCall,
): ContextAssessment | undefined {
  if (!analysis) return undefined;
  const agentFacts = getFactsAt(getFactsOnClock(state, now), now);
  return assessCall({
    call,
    facts: analysis.facts,
    context: agentContext,
    agentFacts,
    globalState,
    policy,
  });
}
