// Evidence that arrives separately from a call: from a detector, or from an outcome report.
import {
  admitFinding,
  applyCorroboration,
  computeDefaultExpiry,
  isHeldByMeasurement,
} from './admission.js';
import type { DecisionHistory } from './decision-history.js';
import type { EvidenceCommand, WithEventId, OutcomeCommand, DecisionContext } from './commands.js';
import { assessEvidence } from './evidence-effect.js';
import type { EvidenceEffect, Evidence, EvidenceBody, OutcomeBody } from './events.js';
import { findKindRule } from './policy.js';
import { toPpm } from './ppm.js';
import { applyMeasuredReliability } from './reliability.js';
import { isAnsweredInPrompt, hasExecuted } from './review.js';
import { getShadowFacts, isShadowed } from './shadow.js';
import type { Facts } from './state.js';
import { getEffectiveClass, isFlagged, omitWaivedEvidence } from './verdict.js';

export function admitEvidence(
  facts: Facts,
  command: WithEventId<EvidenceCommand>,
  context: DecisionContext,
): EvidenceBody {
  const { now, policy } = context;
  const { id, agent_id, finding, retry, call } = command;
  const decision = call?.decision;
  const earlier = call?.evidence ?? [];
  const scope = decision?.scope ?? command.scope;
  const measured = applyMeasuredReliability(finding, { scope }, context);
  const uncorroborated = admitFinding(id, measured, context);
  const evidence = applyCorroboration([...earlier, uncorroborated], now, policy);
  const admitted = evidence[earlier.length]!;
  const corroborated = evidence.filter(
    (item, index) => index < earlier.length && item !== earlier[index],
  );
  const settled = corroborated.map(({ id, admission, reason }) => ({ id, admission, reason }));
  const isInShadow =
    isShadowed(facts, { agent_id, scope }, evidence, context) && (!decision || decision.shadow);
  // A shadow violation must not suppress the enforced one that this evidence causes.
  const isNewlyAccepted = admitted.admission === 'accept' || settled.length > 0;
  const enforcedCall = call && isNewlyAccepted ? { ...call, mark: call.enforcedMark } : call;
  const effect = isInShadow
    ? undefined
    : computeAdditionalEffect(facts, enforcedCall, evidence, context);
  // A breach is queued without an expiry.
  const needsReview =
    effect &&
    effect.mark?.type !== 'breach' &&
    shouldQueueReview(facts, call, [admitted, ...corroborated], context);
  return {
    type: 'evidence',
    ...(decision && { about: decision.id, session_id: decision.session_id }),
    scope,
    ...(retry && { retry }),
    evidence: [admitted],
    settled,
    ...(needsReview && { review_until: now + policy.reviews.ask_seconds * 1_000 }),
    ...(effect ?? {
      shadow: computeAdditionalEffect(getShadowFacts(facts), call, evidence, context),
    }),
  };
}

/** There is no request to answer with `ask`, so evidence that would cause one queues a review. */
function shouldQueueReview(
  facts: Facts,
  call: DecisionHistory | undefined,
  evidence: Evidence[],
  { now, policy }: DecisionContext,
): boolean {
  if (!call?.decision) {
    return evidence.some((item) =>
      item.admission === 'accept'
        ? findKindRule(policy, item.kind)?.accepted === 'ask'
        : isHeldByMeasurement(item, policy),
    );
  }
  const { verdict, reason, guard } = call.decision;
  const isQueued =
    call.enforcedMark?.type === 'breach' ||
    (now < (call.reviewUntil ?? 0) && !isAnsweredInPrompt(call) && !call.isDeclined);
  if (isQueued || isSettledByOperator(facts, call)) return false;
  // A denied call needs a reviewer only if measured reliability prevented its violation.
  if (verdict === 'deny') return evidence.some((item) => isHeldByMeasurement(item, policy));
  const isWaived = reason === 'granted' || reason === 'approved';
  const counted = isWaived ? omitWaivedEvidence(evidence, guard.class) : evidence;
  return isFlagged(counted, policy);
}

/** Whether a reviewer has answered for the call, or its scope was repaired after it. */
function isSettledByOperator(facts: Facts, { decision, review }: DecisionHistory): boolean {
  const { seq, scope, reason } = decision!;
  if (review || reason === 'permit') return true;
  return facts.lastRepairs.some((last) => last.scope === scope && last.seq > seq);
}

/** A call gets at most one violation per severity, and none after a review or a repair. */
function computeAdditionalEffect(
  facts: Facts,
  call: DecisionHistory | undefined,
  evidence: Evidence[],
  context: DecisionContext,
): EvidenceEffect {
  if (!call?.decision) return assessEvidence(facts, undefined, evidence, context).effect;
  if (isSettledByOperator(facts, call)) return {};
  const { id, session_id: session, guard } = call.decision;
  const guardClass = getEffectiveClass(context.policy, guard.class);
  const subject = { ...guard, id, session, class: guardClass };
  const { mark, ...rest } = assessEvidence(facts, subject, evidence, context).effect;
  const isMoreSevere = mark && call.mark?.type !== 'breach' && call.mark?.type !== mark.type;
  return isMoreSevere ? { ...rest, mark } : rest;
}

/** An `ask` that ran before its rejection does not count as refused, and may be rolled back. */
function isRefused({ decision, review, outcomes }: DecisionHistory): boolean {
  if (decision?.verdict !== 'ask') return decision?.verdict === 'deny';
  const isUnapproved = review ? review.verdict !== 'approve' : decision.reviewers !== undefined;
  return isUnapproved && !outcomes.some(hasExecuted);
}

/** Whether `blocked` is the user's No: a person was present, and nothing else settled the call. */
const canBeDeclined = ({ decision, review, outcomes }: DecisionHistory): boolean =>
  decision?.attended === true &&
  decision.verdict !== 'deny' &&
  !decision.reviewers &&
  review === undefined &&
  !outcomes.some(hasExecuted);

export function decideOutcome(
  facts: Facts,
  { id, outcome, by, call }: WithEventId<OutcomeCommand>,
  context: DecisionContext,
): OutcomeBody {
  const { now, policy } = context;
  const { id: about, session_id, scope } = call.decision!;
  const spent = hasExecuted(outcome) && facts.permits.find((permit) => permit.about === about)?.id;
  const body: OutcomeBody = { type: 'outcome', about, session_id, scope, outcome, by };
  if (spent) body.spent = spent;
  if (outcome === 'blocked' && canBeDeclined(call)) body.declined = true;
  const isAnswered = call.review || call.isDeclined || isAnsweredInPrompt(call);
  const isWaiting = call.decision!.review_until !== undefined && !isAnswered;
  if (isWaiting && (body.declined || isAnsweredInPrompt({ ...call, outcomes: [outcome] })))
    return { ...body, answers: true };
  // Not `failed`: some clients report a denial as a failure.
  if (!hasExecuted(outcome) || !isRefused(call)) return body;
  const finding = {
    source: 'executor',
    kind: 'ran_denied',
    confidence_ppm: toPpm(1),
    reliability_ppm: policy.sources.guard,
    expires_at: computeDefaultExpiry(now, policy),
  };
  const evidence = admitFinding(id, finding, context);
  // A review normally prevents further violations, but not running a rejected call.
  const unreviewedCall = call.review?.verdict === 'reject' ? { ...call, review: undefined } : call;
  const effect = computeAdditionalEffect(facts, unreviewedCall, [evidence], context);
  return { ...body, evidence: [evidence], ...effect };
}
