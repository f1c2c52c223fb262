import type { Relations, Transition } from './events.js';
import { isSameOrDescendantAgent } from './agent-id.js';
import type { Breach, Facts } from './state.js';

const strikesToDegrade = 3;

export interface CallOrigin {
  agent_id: string;
  session_id?: string;
  scope: string;
}

export function computeRelations(facts: Facts, origin: CallOrigin): Relations {
  const isSuspended = facts.breaches.some(({ scope }) => scope === origin.scope);
  const active = facts.supervisions.find(({ scope }) => scope === origin.scope);
  return {
    trust: computeTrust(facts),
    delegation: computeDelegationStatus(facts, origin),
    authorization: isSuspended ? 'suspended' : 'active',
    supervision: active ? { supervisor: active.supervisor, until: active.until } : null,
  };
}

export function computeTrust(facts: Facts): Relations['trust'] {
  if (facts.revocations.some(({ path }) => !path.includes('/'))) return 'revoked';
  const warningCount = facts.breaches.length + facts.strikes.length + facts.supervisions.length;
  return warningCount > 0 ? 'warning' : 'active';
}

export const isRevoked = (facts: Facts, agentId: string): boolean =>
  facts.revocations.some(({ path }) => isSameOrDescendantAgent(agentId, path));

function computeDelegationStatus(facts: Facts, origin: CallOrigin): Relations['delegation'] {
  if (isRevoked(facts, origin.agent_id)) return 'revoked';
  if (origin.session_id === undefined) return 'active';
  return listDegradingViolations(facts, origin.session_id).length > 0 ? 'degraded' : 'active';
}

const isDegraded = (breaches: number, strikes: number): boolean =>
  breaches > 0 || strikes >= strikesToDegrade;

/** The violations that degrade Delegation in `session`. Empty if it is not degraded. */
export function listDegradingViolations(facts: Facts, session: string): Breach[] {
  const breaches = facts.breaches.filter((breach) => breach.session === session);
  const strikes = facts.strikes.filter((strike) => strike.session === session);
  if (!isDegraded(breaches.length, strikes.length)) return [];
  return breaches.length > 0 ? breaches : strikes;
}

export function listDegradedSessions(facts: Facts): string[] {
  const breaches = Map.groupBy(facts.breaches, ({ session }) => session);
  const strikes = Map.groupBy(facts.strikes, ({ session }) => session);
  return [...new Set([...breaches.keys(), ...strikes.keys()])]
    .filter((id) => id !== undefined)
    .filter((id) => isDegraded(breaches.get(id)?.length ?? 0, strikes.get(id)?.length ?? 0));
}

export const listSuspendedScopes = (facts: Facts): string[] => [
  ...new Set(facts.breaches.map(({ scope }) => scope)),
];

const listRevokedPaths = (facts: Facts): string[] => facts.revocations.map(({ path }) => path);
const listSupervised = (facts: Facts): string[] => facts.supervisions.map(({ scope }) => scope);

/** Relation, subject key, default state, changed state, and the subjects in the changed state. */
const twoStateRelations = [
  ['delegation', 'session_id', 'active', 'degraded', listDegradedSessions],
  ['delegation', 'agent_id', 'active', 'revoked', listRevokedPaths],
  ['authorization', 'scope', 'active', 'suspended', listSuspendedScopes],
  ['supervision', 'scope', 'none', 'supervised', listSupervised],
] as const;

export function computeTransitions(before: Facts, after: Facts): Transition[] {
  if (before === after) return [];
  const transitions: Transition[] = [];
  const [from, to] = [computeTrust(before), computeTrust(after)];
  if (from !== to) transitions.push({ relation: 'trust', from, to });
  for (const [relation, key, initial, changed, listSubjects] of twoStateRelations) {
    const [previous, next] = [new Set(listSubjects(before)), new Set(listSubjects(after))];
    for (const name of next.difference(previous)) {
      transitions.push({ relation, [key]: name, from: initial, to: changed });
    }
    for (const name of previous.difference(next)) {
      transitions.push({ relation, [key]: name, from: changed, to: initial });
    }
  }
  // Revoking or restoring a path is no transition while an ancestor is revoked.
  return transitions.filter(
    ({ agent_id: id }) => id === undefined || isRevoked(before, id) !== isRevoked(after, id),
  );
}
