// State shared by all agents: shadow mode, grants and measured reliability.
import { isAncestorOrSelf, listFacts, isNewer } from './journal.js';
import { listActiveOverrides, listOpenBreaches } from './relations.js';

const listGlobalFacts = (journal) => journal.filter(({ agent }) => agent === '.');
const listGlobalFactsOfType = (journal, type) =>
  listGlobalFacts(journal).filter((fact) => fact.type === type);

const matchesTarget = ({ target }, { agent, scope }) =>
  (!target.agent || isAncestorOrSelf(target.agent, agent)) &&
  (!target.scope || target.scope === scope);

export function isInShadow(journal, origin) {
  const switches = listGlobalFactsOfType(journal, 'shadow').filter((each) =>
    matchesTarget(each, origin),
  );
  const newest = new Map(switches.map(({ target, on }) => [`${target.agent} ${target.scope}`, on]));
  const isRevokedAnywhere = listFacts(journal, 'override', origin.agent).some(
    ({ agent }) => listActiveOverrides(journal, 'revoke', agent).length > 0,
  );
  const isStopped = isRevokedAnywhere || listOpenBreaches(journal, origin.agent).length > 0;
  return [...newest.values()].includes(true) && !isStopped;
}

/** Runs `callback` as if shadow violations were enforced, and marks its new facts as shadow. */
export function runInShadow(journal, callback) {
  const enforced = journal.map((fact) => (fact.shadow ? { ...fact, shadow: false } : fact));
  const result = callback(enforced);
  journal.push(...enforced.slice(journal.length).map((fact) => ({ ...fact, shadow: true })));
  return result;
}

export function isGranted(journal, call) {
  // A grant expires when the agent's clock or the system chain's reaches `expiresAtMs`.
  const isLive = (grant) =>
    [call, ...listGlobalFacts(journal).filter((later) => isNewer(journal, later, grant))].every(
      ({ atMs }) => atMs < grant.expiresAtMs,
    );
  const grants = listGlobalFactsOfType(journal, 'grant').filter(
    (grant) => matchesTarget(grant, call) && isLive(grant),
  );
  return (
    ['dangerous', 'unknown'].includes(call.guard) &&
    call.rules.every((rule) => grants.some((grant) => grant.rule === rule))
  );
}

/** Each generated tally is 20 labels, all correct or all incorrect. */
function measureReliability(journal, item, model, scope, rule) {
  const isBuiltInCatastrophic =
    item.source === 'guard' && item.kind === 'catastrophic' && rule !== 'wipe';
  const matching = listGlobalFactsOfType(journal, 'reliability')
    .filter((each) => each.source === item.source && each.kind === item.kind)
    .filter((each) => each.model === model && each.rule === rule)
    .filter(({ scopes }) => !scopes || scopes.includes(scope));
  const tallies = [...new Map(matching.map((each) => [String(each.scopes), each])).values()];
  const wrongCount = tallies.filter(({ correct }) => correct === 0).length;
  if (isBuiltInCatastrophic || wrongCount === 0) return item.reliability;
  // With half of the labels correct, the result is also below every threshold but the trust floor.
  return Math.min(item.reliability, 600_000);
}

export function applyMeasuredReliability(journal, item, model) {
  const { scope, rules } = item.call ?? item;
  const values = (item.source === 'guard' ? rules : [undefined]).map((rule) =>
    measureReliability(journal, item, model, scope, rule),
  );
  return { ...item, reliability: Math.max(...values), configured: item.reliability };
}
