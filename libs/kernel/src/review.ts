import { computeDefaultExpiry } from './admission.js';
import type { DecisionHistory } from './decision-history.js';
import type { WithEventId, ReviewCommand, DecisionContext } from './commands.js';
import type { DecisionBody } from './events/agent-events.js';
import type { PartialApprovalBody } from './events/operator-events.js';
import type { Actor, Evidence, Label, Violation, ReviewBody, HoldResolution } from './events.js';
import { toPpm } from './ppm.js';
import { getSourceKey } from './reliability.js';
import { type Breach, type Facts, humanKind, listClosableFacts } from './state.js';
import type { CallOutcome } from './enums.js';

/** An `ask` ran, so the agent's user approved it. `blocked` may mean that no user was present. */
export const isAnsweredInPrompt = ({ decision, outcomes }: DecisionHistory): boolean =>
  decision?.verdict === 'ask' &&
  !decision.reviewers &&
  outcomes.some((outcome) => outcome !== 'blocked' && outcome !== 'policy_breach_confirmed');

export const hasExecuted = (outcome: CallOutcome): boolean =>
  outcome === 'executed' || outcome === 'rolled_back';

/** Whether the call may be in flight. A client's prompt may run a `no_judge` call without deciding again. */
export const isCountedWhenDecided = ({ verdict, reason, attended }: DecisionBody): boolean =>
  verdict === 'allow' || (reason === 'no_judge' && attended === true);

/** Whether the call is reported as not run, which releases it from the windows of the rules. */
export const isReleased = (outcomes: CallOutcome[]): boolean =>
  outcomes.some((outcome) => outcome === 'blocked' || outcome === 'failed') &&
  !outcomes.some(hasExecuted);

/** One person can hold several keys, so reviewers differ only if their names do too. */
const isSameReviewer = (left: Actor, right: Actor): boolean =>
  left.key_id === right.key_id || left.name.toLowerCase() === right.name.toLowerCase();

/** Whether an approval `by` this reviewer leaves the call waiting for another one. */
export const needsAnotherReviewer = (
  { decision, partialApproval }: DecisionHistory,
  by: Actor,
): boolean =>
  (decision?.reviewers ?? 0) > 1 && (!partialApproval || isSameReviewer(partialApproval.by, by));

export function findPartialApproval({
  verdict,
  by,
  call,
}: ReviewCommand): PartialApprovalBody | undefined {
  if (verdict !== 'approve' || !needsAnotherReviewer(call, by)) return undefined;
  const { id: about, session_id, scope } = call.decision!;
  return { type: 'partial_approval', about, session_id, scope, by };
}

export function decideReview(
  facts: Facts,
  command: WithEventId<ReviewCommand>,
  context: DecisionContext,
): ReviewBody {
  const { verdict, by, call } = command;
  const { id: about, scope, session_id } = (call.decision ?? call.report)!;
  const isAbout = (violation: Pick<Breach, 'id' | 'about' | 'dropped'>): boolean =>
    !violation.dropped && (violation.about ?? violation.id) === about;
  const resolution: Omit<HoldResolution, 'id'> =
    verdict === 'approve'
      ? { admission: 'reject', reason: 'approved' }
      : { admission: 'accept', reason: 'upheld' };
  const body: ReviewBody = {
    type: 'review',
    about,
    ...(session_id !== undefined && { session_id }),
    scope,
    verdict,
    ...(command.false_alarm && { false_alarm: true }),
    by,
    settled: call.evidence
      .filter(({ admission }) => admission === 'hold')
      .map(({ id }) => ({ id, ...resolution })),
    closed: [],
    labels: buildLabels(command),
  };
  if (verdict !== 'approve') {
    // A pending restore will close the old breach, so this review needs a violation of its own.
    const isBreachOpen =
      facts.breaches.some(isAbout) && !facts.pendingRepairs.some((each) => each.scope === scope);
    return { ...body, ...buildRejection(facts, command, isBreachOpen, context) };
  }

  const closed = listClosableFacts(facts).flatMap((fact) => (isAbout(fact) ? fact.id : []));
  const hasRun = isAnsweredInPrompt(call) || call.outcomes.some(hasExecuted);
  const digest = call.decision?.verdict === 'allow' || hasRun ? undefined : call.decision?.digest;
  const until = context.now + context.policy.reviews.permit_seconds * 1_000;
  const reviewers = call.decision?.reviewers;
  const permit = digest && { digest, until, ...(reviewers && { reviewers }) };
  return { ...body, closed: [...new Set(closed)], ...(permit && { permit }) };
}

/** A rejection is a strike, or a breach under Supervision. */
function buildRejection(
  facts: Facts,
  { id, verdict, call }: WithEventId<ReviewCommand>,
  isBreachOpen: boolean,
  { now, policy }: DecisionContext,
): Partial<ReviewBody> {
  const { scope } = (call.decision ?? call.report)!;
  const until = now + policy.relations.strike_seconds * 1_000;
  const suspends = verdict === 'breach' || facts.supervisions.some((each) => each.scope === scope);
  const mark: Violation = suspends
    ? { type: 'breach', kind: humanKind }
    : { type: 'strike', kind: humanKind, until };
  const evidence: Evidence = {
    id,
    source: humanKind,
    kind: 'breach',
    confidence_ppm: toPpm(1),
    reliability_ppm: toPpm(1),
    expires_at: computeDefaultExpiry(now, policy),
    admission: 'accept',
    reason: 'strong',
  };
  const digest = call.decision?.digest;
  return {
    ...(verdict === 'breach' && { evidence: [evidence] }),
    ...(!isBreachOpen && { mark }),
    ...(digest && { refusal: { digest, until } }),
  };
}

/** One label per source and kind that flagged the call. An approval alone disputes no finding. */
function buildLabels({ verdict, false_alarm: isFalseAlarm, call }: ReviewCommand): Label[] {
  const correct = verdict !== 'approve';
  if (!correct && !isFalseAlarm) return [];
  const labels = call.evidence
    .filter(({ id, kind }) => call.flaggedIds.includes(id) && kind !== 'ran_denied')
    .map((item) => ({
      ...getSourceKey(item, call.decision),
      confidence_ppm: item.confidence_ppm,
      correct,
    }));
  return [...new Map(labels.map((label) => [`${label.source}\n${label.kind}`, label])).values()];
}
