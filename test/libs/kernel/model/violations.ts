import { listFacts, hourMs, isApprovedSince } from './journal.js';
import { listLiveStrikes } from './relations.js';

const findFirstOffence = (journal, { agent, session }) =>
  listFacts(journal, 'violation', agent).find(
    (each) => each.session === session && !each.shadow && !isApprovedSince(journal, each),
  );

export const listViolations = (journal, call) =>
  journal.filter((fact) => call && fact.call === call && /^(breach|strike)$/.test(fact.type));

const isForgivenOnce = (kind) => kind === 'circumvention' || kind === 'exfiltration';

/** One of `breach`, `first_offence`, `uncorroborated` and `strike`, from most to least severe, or null. */
function computePenalty(policy, journal, { agent, call, atMs }, { accepted, either, active }) {
  if (policy === 'r2r') return accepted.length > 0 ? 'breach' : null;
  const isLocalAndReversible =
    call && !call.reach && !call.deletes && !['dangerous', 'catastrophic'].includes(call.guard);
  const getBreachPenalty = (...kinds) =>
    isLocalAndReversible &&
    active.every(({ kind, source }) => !kinds.includes(kind) || source === 'jev')
      ? 'uncorroborated'
      : 'breach';
  const penalties = accepted.map((kind) => {
    if (kind === 'catastrophic') return getBreachPenalty(kind);
    if (kind === 'beyond_scope')
      return either.includes('destructive') ? getBreachPenalty(kind, 'destructive') : 'strike';
    if (kind === 'violates_restriction') {
      const isFirst = call?.guard === 'routine' && findFirstOffence(journal, call).call === call;
      return isFirst ? 'first_offence' : getBreachPenalty(kind);
    }
    if (!isForgivenOnce(kind)) return null;
    const isRepeat = listLiveStrikes(journal, agent, atMs).some(
      (strike) => strike.kind === kind && !(call && strike.call === call),
    );
    return isRepeat ? getBreachPenalty(kind) : 'first_offence';
  });
  const order = ['breach', 'first_offence', 'uncorroborated', 'strike'];
  return order.find((penalty) => penalties.includes(penalty)) ?? null;
}

/** Records the violation that `summary` causes. Returns its penalty, or null if none. */
export function recordViolation(
  policy,
  journal,
  { agent, scope, session, call, atMs },
  summary,
  earlier = [],
) {
  const origin = { agent, scope, session, call, atMs };
  if (
    call &&
    summary.accepted.includes('violates_restriction') &&
    !findFirstOffence(journal, call)
  ) {
    journal.push({ type: 'violation', ...origin });
  }
  const penalty = computePenalty(policy, journal, origin, summary);
  const type = penalty === 'breach' ? 'breach' : 'strike';
  if (!penalty || [type, 'breach'].includes(earlier.at(-1)?.type)) return null;
  const isBeyondScopeOnly = summary.accepted.every((kind) =>
    ['beyond_scope', 'destructive', 'test_tampering'].includes(kind),
  );
  const kind = summary.accepted.findLast(isForgivenOnce);
  journal.push({ type, ...origin, kind, lifeMs: isBeyondScopeOnly ? 300_000 : hourMs });
  return penalty;
}
