import {
  admitFinding,
  applyCorroboration,
  buildBuiltInFindings,
  buildContextFindings,
} from './admission.js';
import type { Call, CallCommand, WithEventId, DecisionContext } from './commands.js';
import { isHighRiskClass } from './enums.js';
import { assessEvidence } from './evidence-effect.js';
import type { EvidenceEffect, DecisionBody, Evidence, Judgment } from './events.js';
import { applyEvidenceEffect } from './violations.js';
import { matchesAny } from './agent-id.js';
import { matchesSelector } from './global-state.js';
import { computeRelations } from './relations.js';
import { applyMeasuredReliability } from './reliability.js';
import { applyRulePenalty, countRequiredReviewers, hasRuleMatch } from './rule-matches.js';
import { getShadowFacts, isShadowed } from './shadow.js';
import type { AgentState, ReviewResolution, Facts } from './state.js';
import {
  computeVerdict,
  findHardDenial,
  findStateDenial,
  getEffectiveClass,
  type Waiver,
} from './verdict.js';

type UnjudgedCall = Call & Pick<CallCommand, 'guard' | 'digest' | 'ruleMatches'>;
type DecisionResult = Omit<DecisionBody, 'type' | keyof CallCommand | 'evidence' | 'relations'>;

const findResolution = (
  resolutions: ReviewResolution[],
  call: UnjudgedCall,
  now: number,
): ReviewResolution | undefined =>
  resolutions.find(
    ({ scope, until, digest }) => scope === call.scope && now < until && digest === call.digest?.(),
  );

/** A rule's denial outranks a permit, so that a limit holds however many calls were approved. */
function findPermit(facts: Facts, call: UnjudgedCall, now: number): ReviewResolution | undefined {
  if (facts.permits.length === 0 || findHardDenial(facts, call, now) || hasRuleMatch(call, 'deny'))
    return undefined;
  const permit = findResolution(facts.permits, call, now);
  return (permit?.reviewers ?? 1) >= countRequiredReviewers(call) ? permit : undefined;
}

/** Returns `off` or `skipped` if the policy does not send this call to the judge. */
export function findJudgmentBypass(
  facts: Facts,
  call: UnjudgedCall,
  { now, policy }: DecisionContext,
): Judgment | undefined {
  if (matchesAny(call.scope, policy.jev.off_in_scopes)) return { status: 'off' };
  const skipped =
    (policy.jev.skip_read_only && getEffectiveClass(policy, call.guard.class) === 'read_only') ||
    (policy.jev.skip_refused &&
      (findStateDenial(facts, call, now) !== undefined || hasRuleMatch(call, 'deny'))) ||
    findPermit(facts, call, now) !== undefined;
  return skipped ? { status: 'skipped' } : undefined;
}

/** What waives the guard's findings: a rule that allows, an earlier approval, or grants. */
function findWaiver(
  call: CallCommand,
  { now, policy, globalState }: DecisionContext,
): Waiver | undefined {
  const { guard } = call;
  const { grants } = globalState;
  if (hasRuleMatch(call, 'allow') && (guard.guessed || !isHighRiskClass(guard.class)))
    return { reason: 'rule', causes: [] };
  const isWaivable = guard.class === 'dangerous' || guard.class === 'unknown';
  if (!isWaivable || !policy.guard.enabled) return undefined;
  const approvals = call.context?.approvals;
  if (approvals) return { reason: 'approved', causes: approvals.map((id) => ({ id })) };
  if (grants.length === 0) return undefined;
  const active = grants.filter((grant) => now < grant.until && matchesSelector(grant, call));
  const ruleIds = [guard.rule, ...(guard.also ?? [])];
  const found = ruleIds.map((ruleId) => active.find(({ rule }) => rule === ruleId));
  return found.every((grant) => grant !== undefined)
    ? { reason: 'granted', causes: found }
    : undefined;
}

function admitCallEvidence(
  call: WithEventId<CallCommand>,
  isWaived: boolean,
  context: DecisionContext,
): Evidence[] {
  const { now, policy } = context;
  const { id, guard, judgment } = call;
  let findings =
    call.findings ??
    buildBuiltInFindings(isWaived ? { class: 'routine' } : guard, judgment, now, policy);
  if (call.context) findings = [...findings, ...buildContextFindings(call.context, context)];
  if (findings.length === 0) return [];
  const uncorroborated = findings.map((finding, index) =>
    admitFinding(`${id}.${index}`, applyMeasuredReliability(finding, call, context), context),
  );
  return applyCorroboration(uncorroborated, now, policy);
}

export function decideCall(
  { facts, version }: AgentState,
  call: WithEventId<CallCommand>,
  context: DecisionContext,
): DecisionBody {
  const { now, policy } = context;
  const { id, session_id, scope, tool, retry, attended, guard, judgment } = call;
  const waiver = findWaiver(call, context);
  const evidence = admitCallEvidence(call, waiver !== undefined, context);
  const guardClass = getEffectiveClass(policy, guard.class);
  const subject = { ...guard, id, session: session_id, class: guardClass };
  const applyEffect = (before: Facts, { mark, first_offence }: EvidenceEffect): Facts =>
    applyEvidenceEffect(before, { id, seq: version + 1, scope, session_id, mark, first_offence });

  const computeResult = (before: Facts): DecisionResult => {
    const { effect, mitigation } = assessEvidence(before, subject, evidence, context);
    const denial = effect.mark?.type === 'breach' ? 'breach' : mitigation;
    const mark = applyRulePenalty(call, effect.mark, context);
    if (mark) effect.mark = mark;
    const after = applyEffect(before, effect);
    const rejection = findResolution(before.refusals, call, now);
    const assessment = { call, class: guardClass, evidence, before, after, waiver, rejection };
    return Object.assign(effect, computeVerdict(assessment, denial, context));
  };

  let result: DecisionResult;
  const permit = findPermit(facts, call, now);
  if (permit) result = { verdict: 'allow', reason: 'permit', causes: [permit.id] };
  else if (
    isShadowed(facts, call, evidence, context) &&
    guard.class !== 'catastrophic' &&
    !findHardDenial(facts, call, now) &&
    !findResolution(facts.refusals, call, now)
  ) {
    const { causes, ...shadow } = computeResult(getShadowFacts(facts));
    result = { verdict: 'allow', reason: 'shadow', causes, shadow };
  } else result = computeResult(facts);

  const { verdict, reason } = result;
  const digest = verdict !== 'allow' || permit ? call.digest?.() : undefined;
  const needsReview = verdict === 'ask' && reason !== 'no_judge';
  const reviewers = verdict === 'allow' ? 0 : countRequiredReviewers(call);
  return {
    type: 'decision',
    session_id,
    scope,
    tool,
    ...(call.principal !== undefined && { principal: call.principal }),
    ...(call.project && { project: call.project }),
    ...(retry && { retry }),
    ...(digest && { digest }),
    ...(attended !== undefined && { attended }),
    guard,
    ...(call.context && { context: call.context }),
    ...(call.ruleMatches && { rule_matches: call.ruleMatches }),
    ...(call.supersedes && { supersedes: call.supersedes }),
    judgment,
    evidence,
    ...result,
    ...(reviewers > 0 && { reviewers }),
    ...(needsReview && { review_until: now + policy.reviews.ask_seconds * 1_000 }),
    relations: computeRelations(applyEffect(facts, result), call),
  };
}
