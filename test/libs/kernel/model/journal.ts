// The model stores a plain list of facts, and scans all of it for each query.

export const hourMs = 3_600_000;

export const getRootAgent = (agent) => agent.split('/')[0];
export const isAncestorOrSelf = (path, agent) => agent === path || agent.startsWith(`${path}/`);

export const listFacts = (journal, type, agent) =>
  journal.filter((fact) => fact.type === type && getRootAgent(fact.agent) === getRootAgent(agent));

export const isNewer = (journal, fact, than) => journal.indexOf(fact) > journal.indexOf(than);

/** Every restore and narrow override, oldest first, whether or not it is applied yet. */
export const listRestores = (journal, agent) =>
  listFacts(journal, 'override', agent).filter(({ action }) => /^(restore|narrow)$/.test(action));

export const findRepair = (journal, restore) =>
  journal.find((fact) => fact.type === 'repair' && fact.restore === restore);

/** Narrowing a sub-agent does not clear its root's violations. */
export const shouldClearViolations = ({ action, agent }) =>
  action === 'restore' || agent === getRootAgent(agent);

export const listFactsSince = (journal, fact, type) =>
  listFacts(journal, type, fact.agent).filter((other) => isNewer(journal, other, fact));

export const isApprovedSince = (journal, fact) =>
  listFactsSince(journal, fact, 'review').some(
    ({ call, verdict }) => call === fact.call && verdict === 'approve',
  );
