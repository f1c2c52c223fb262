import {
  shouldClearViolations,
  isAncestorOrSelf,
  listFacts,
  hourMs,
  isApprovedSince,
  isNewer,
  findRepair,
  listRestores,
  getRootAgent,
} from './journal.js';

export const listRepairsSince = (journal, fact) =>
  listRestores(journal, fact.agent).filter(
    (restore) =>
      restore.scope === fact.scope &&
      isNewer(journal, restore, fact) &&
      findRepair(journal, restore),
  );

const listOpenViolations = (journal, type, agent) =>
  listFacts(journal, type, agent)
    .filter((violation) => !violation.shadow && !isApprovedSince(journal, violation))
    .filter((violation) => !listRepairsSince(journal, violation).some(shouldClearViolations));

export const listActiveOverrides = (journal, action, agent) =>
  listFacts(journal, 'override', agent)
    .filter((override) => override.action === action && isAncestorOrSelf(override.agent, agent))
    .filter(
      (override) =>
        !listRepairsSince(journal, override).some(
          (r) =>
            r.agent === override.agent &&
            (action === 'narrow' || (r.action === 'restore' && !r.keeps?.includes(override.id))),
        ),
    );

function listSupervisedScopes(journal, agent, nowMs) {
  const repairs = listFacts(journal, 'repair', agent);
  return repairs
    .filter((repair) => repair === repairs.findLast(({ scope }) => scope === repair.scope))
    .filter((repair) => nowMs < repair.atMs + (repair.restore.supervisionMs ?? hourMs))
    .map(({ scope }) => scope);
}

export const listOpenBreaches = (journal, agent) => listOpenViolations(journal, 'breach', agent);

export const listLiveStrikes = (journal, agent, nowMs) =>
  listOpenViolations(journal, 'strike', agent).filter(
    ({ atMs, lifeMs = hourMs }) => nowMs < atMs + lifeMs,
  );

function listDelegations(journal, { agent, scope }) {
  const given = listFacts(journal, 'delegation', agent).filter((each) =>
    isAncestorOrSelf(each.agent, agent),
  );
  const newest = new Map(given.map((each) => [`${each.agent} ${each.parent} ${each.binds}`, each]));
  return [...newest.values()].filter(({ binds }) => !binds || binds.includes(scope));
}

export function isOutsideLimits(journal, call) {
  const { agent, scope, tool, atMs } = call;
  const limits = listActiveOverrides(journal, 'narrow', agent).filter(
    (each) => each.scope === scope,
  );
  return [...limits, ...listDelegations(journal, call)].some(
    ({ tools = [tool], scopes = [scope], expiresAtMs = Infinity }) =>
      !tools.includes(tool) || !scopes.includes(scope) || atMs >= expiresAtMs,
  );
}

export function computeRelations(journal, { agent, session, scope }, nowMs) {
  const breaches = listOpenBreaches(journal, agent);
  const strikes = listLiveStrikes(journal, agent, nowMs);
  const supervised = listSupervisedScopes(journal, agent, nowMs);
  const isRevoked = (path) => listActiveOverrides(journal, 'revoke', path).length > 0;
  const countInSession = (violations) =>
    violations.filter((violation) => violation.session === session).length;

  const warned = breaches.length + strikes.length + supervised.length > 0;
  const degraded = countInSession(breaches) >= 1 || countInSession(strikes) >= 3;
  return {
    trust: isRevoked(getRootAgent(agent)) ? 'revoked' : warned ? 'warning' : 'active',
    delegation: isRevoked(agent) ? 'revoked' : degraded ? 'degraded' : 'active',
    authorization: breaches.some((breach) => breach.scope === scope) ? 'suspended' : 'active',
    supervised: supervised.includes(scope),
  };
}
