import type { DecisionHistory } from './decision-history.js';
import type { Facts } from './state.js';
import { findHardDenial, findStateDenial, isAffectedScope } from './verdict.js';

const allowLifetimeMs = 60_000;

export const invalidationReasons = [
  'not_allowed',
  'reviewed',
  'flagged',
  'standing_changed',
  'too_old',
] as const;

/** Whether evidence queued an allowed call for a review, and no reviewer has approved it. */
export const isAllowWithheld = ({ decision, reviewUntil, review }: DecisionHistory): boolean =>
  decision?.verdict === 'allow' && reviewUntil !== undefined && review?.verdict !== 'approve';

/** Why a decided call may not run at `now`. Undefined if its `allow` is still valid. */
export function findInvalidationReason(
  facts: Facts,
  history: DecisionHistory,
  now: number,
): (typeof invalidationReasons)[number] | undefined {
  const { decision, review } = history;
  if (decision?.verdict !== 'allow') return 'not_allowed';
  if (review ? review.verdict !== 'approve' : history.isDeclined) return 'reviewed';
  // A permit overrides only the breaches that precede it.
  const isBreachNewer = facts.breaches.some(
    ({ scope, seq }) => isAffectedScope(decision, scope) && seq > decision.seq,
  );
  if (isBreachNewer || findHardDenial(facts, decision, now)) return 'standing_changed';
  if (isAllowWithheld(history)) return 'flagged';
  // The age is negative only after a clock reset, which makes the real age unknown.
  const ageMs = now - decision.at;
  return ageMs < 0 || ageMs > allowLifetimeMs ? 'too_old' : undefined;
}

/** Whether an idempotent retry may return the stored decision. */
export function canReuseDecision(facts: Facts, history: DecisionHistory, now: number): boolean {
  const decision = history.decision!;
  if (history.review || history.isDeclined) return false;
  if (decision.verdict === 'deny') return true;
  // Also for `ask`, or a reviewer would be asked to approve a suspended agent's call.
  if (findStateDenial(facts, decision, now)) return false;
  return decision.verdict === 'ask' || !findInvalidationReason(facts, history, now);
}
