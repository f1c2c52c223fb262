import { applyClockReset } from './clock.js';
import { applyDelegation } from './delegation.js';
import type { InstructionBody, LedgerEvent, RepairBody } from './events.js';
import type { OverrideBody, ReviewBody } from './events/operator-events.js';
import { applyEvidenceEffect, applyShadowEffect } from './violations.js';
import { initialGlobalState, evolveGlobalState } from './global-state.js';
import type { AgentState, Facts } from './state.js';
import { humanKind, initialState, listExpiredFactIds, shouldClearViolations } from './state.js';

const instructionsMax = 16;

/** Applies a recorded event. It takes no policy, so a ledger always folds to the same state. */
export function evolve(state: AgentState, event: LedgerEvent): AgentState {
  return { version: event.seq, at: event.at, facts: evolveFacts(state.facts, event) };
}

export const fold = (events: readonly LedgerEvent[]): AgentState =>
  events.reduce(evolve, initialState);

/** Removes the facts that are expired at `now`, even if no `lapse` event is recorded yet. */
export function getFactsAt(facts: Facts, now: number): Facts {
  const expiredIds = listExpiredFactIds(facts, now);
  return expiredIds.length === 0 ? facts : removeExpiredFacts(facts, expiredIds);
}

function evolveFacts(facts: Facts, event: LedgerEvent): Facts {
  switch (event.type) {
    case 'decision':
    case 'evidence':
      return event.type === 'decision' && event.reason === 'permit'
        ? removePermit(facts, event.causes[0]!)
        : applyShadowEffect(applyEvidenceEffect(facts, event), event);
    case 'outcome':
      return applyEvidenceEffect(event.spent ? removePermit(facts, event.spent) : facts, event);
    case 'review':
      return applyReview(facts, event);
    case 'delegation':
      return applyDelegation(facts, event);
    case 'instruction':
      return applyInstruction(facts, event);
    case 'override':
      return applyOverride(facts, event);
    case 'repair':
      return applyRepair(facts, event);
    case 'lapse':
      return removeExpiredFacts(facts, event.closed);
    case 'clock_reset':
      return facts.regime
        ? { ...facts, regime: evolveGlobalState(facts.regime, event) }
        : applyClockReset(facts, event.step_ms);
    case 'erasure':
      // Each commit compares `GlobalState.version` with the length of the system chain.
      return facts.regime ? { ...facts, regime: evolveGlobalState(facts.regime, event) } : facts;
    case 'note':
    case 'partial_approval':
    case 'hold_expiry':
      return facts;
    case 'policy':
    case 'reliability':
    case 'shadow':
    case 'grant':
    case 'grant_end':
    case 'restriction':
    case 'restriction_end':
    case 'project_change':
    case 'project_acceptance':
      return { ...facts, regime: evolveGlobalState(facts.regime ?? initialGlobalState, event) };
  }
}

const removePermit = (facts: Facts, permitId: string): Facts => ({
  ...facts,
  permits: facts.permits.filter(({ id }) => id !== permitId),
});

function applyReview(before: Facts, event: LedgerEvent<ReviewBody>): Facts {
  const { id, seq, scope, about, permit, refusal } = event;
  const breaches = before.breaches.filter(
    (breach) => breach.dropped || !event.closed.includes(breach.id),
  );
  const facts = applyEvidenceEffect({ ...removeFacts(before, event.closed), breaches }, event);
  // The newest review of a call replaces the previous one: two approvals give one permit.
  const isOtherCall = ({ digest }: { digest: string }): boolean =>
    digest !== (permit ?? refusal)?.digest;
  const permits = facts.permits.filter(isOtherCall);
  const refusals = facts.refusals.filter(isOtherCall);
  const isUnapproved = ({ call }: { call: string }): boolean =>
    event.verdict !== 'approve' || call !== about;
  return {
    ...facts,
    permits: permit ? [...permits, { id, seq, scope, about, ...permit }] : permits,
    refusals: refusal ? [...refusals, { id, seq, scope, about, ...refusal }] : refusals,
    firstOffences: facts.firstOffences.filter(isUnapproved),
    shadow: { ...facts.shadow, firstOffences: facts.shadow.firstOffences.filter(isUnapproved) },
  };
}

function applyInstruction(facts: Facts, event: LedgerEvent<InstructionBody>): Facts {
  const { session_id: session, agent_id: path, digest } = event;
  if (digest === undefined) return facts;
  const others = facts.instructions.filter(
    (last) => last.session !== session || last.path !== path,
  );
  const instructions = [...others, { session, path, digest }].slice(-instructionsMax);
  return { ...facts, instructions };
}

function applyOverride(facts: Facts, event: LedgerEvent<OverrideBody>): Facts {
  const { id, seq, scope, agent_id: path, action, tools, only, role, keeps } = event;
  const fact = { id, seq, scope };
  if (action === 'suspend') {
    return applyEvidenceEffect(facts, { ...fact, mark: { type: 'breach', kind: humanKind } });
  }
  if (action === 'revoke') {
    const revocation = { ...fact, path, ...(role && { role }) };
    return { ...facts, revocations: [...facts.revocations, revocation] };
  }
  const supervisionSeconds = event.supervision_seconds ?? 0;
  const supervisor = event.supervisor ?? event.by.name;
  const repair = { ...fact, path, action, supervisor, supervisionSeconds };
  return {
    ...facts,
    limits: tools ? [...facts.limits, { ...fact, path, tools }] : facts.limits,
    pendingRepairs: [
      ...facts.pendingRepairs,
      { ...repair, ...(only && { only }), ...(keeps && { keeps }) },
    ],
    lastRepairs:
      shouldClearViolations(action, path) && !only
        ? [...facts.lastRepairs.filter((last) => last.scope !== scope), fact]
        : facts.lastRepairs,
  };
}

function applyRepair(facts: Facts, event: LedgerEvent<RepairBody>): Facts {
  const { id, seq, scope, supervision } = event;
  const repaired = removeFacts(facts, event.closed);
  const pendingRepairs = facts.pendingRepairs.filter((pending) => pending.id !== event.about);
  const supervisions = repaired.supervisions.filter((other) => other.scope !== scope);
  if (supervision) supervisions.push({ id, seq, scope, ...supervision });
  return { ...repaired, pendingRepairs, supervisions };
}

/** Keeps `breaches`: a reviewer's breach has the same id as the rejection that expires. */
const removeExpiredFacts = (facts: Facts, ids: readonly string[]): Facts => ({
  ...removeFacts(facts, ids),
  breaches: facts.breaches,
});

function removeFacts(facts: Facts, ids: readonly string[]): Facts {
  const closed = new Set(ids);
  const isOpen = ({ id }: { id: string }): boolean => !closed.has(id);
  return {
    ...facts,
    breaches: facts.breaches.filter(isOpen),
    strikes: facts.strikes.filter(isOpen),
    supervisions: facts.supervisions.filter(isOpen),
    revocations: facts.revocations.filter(isOpen),
    limits: facts.limits.filter(isOpen),
    permits: facts.permits.filter(isOpen),
    refusals: facts.refusals.filter(isOpen),
    shadow: {
      ...facts.shadow,
      breaches: facts.shadow.breaches.filter(isOpen),
      strikes: facts.shadow.strikes.filter(isOpen),
    },
  };
}
