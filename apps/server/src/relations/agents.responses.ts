import { formatIsoTime } from '#common/text';
import type { AgentQuery, AgentSummary, AgentView, RelationsView } from '#contract';
import { defaultScope } from '#contract';
import {
  type AgentState,
  type Breach,
  computeRelations,
  computeTrust,
  type Facts,
  getFactsAt,
  isSameOrDescendantAgent,
  listDegradedSessions,
  listSuspendedScopes,
  type Relations,
  type Violations,
} from '#kernel';
import { type Caller, canAccessScope } from '../auth/caller.js';
import { isDelegationVisible, toDelegationResponse } from './delegations.responses.js';

export function toRelationsResponse(relations: Relations): RelationsView {
  const { trust, delegation, authorization, supervision } = relations;
  return {
    trust,
    delegation,
    authorization,
    supervision: supervision && {
      supervisor: supervision.supervisor,
      expires_at: formatIsoTime(supervision.until),
    },
  };
}

export function toAgentSummary(agentId: string, state: AgentState, caller: Caller): AgentSummary {
  const facts = getFactsAt(state.facts, Date.now());
  return {
    agent_id: agentId,
    state_version: state.version,
    last_event_at: formatIsoTime(state.at),
    trust: computeTrust(facts),
    suspended_scopes: listSuspendedScopes(facts).filter((scope) => canAccessScope(caller, scope)),
  };
}

function toViolationResponse({ id, scope, kind, session }: Breach): AgentView['breaches'][number] {
  return { event_id: id, scope, kind, session_id: session ?? null };
}

const toViolationsResponse = ({ breaches, strikes }: Violations): AgentView['shadow'] => ({
  breaches: breaches.map(toViolationResponse),
  strikes: strikes.map((strike) => ({
    ...toViolationResponse(strike),
    expires_at: formatIsoTime(strike.until),
  })),
});

export function toAgentResponse(
  agentId: string,
  state: AgentState,
  query: AgentQuery,
  caller: Caller,
): AgentView {
  const allFacts = getFactsAt(state.facts, Date.now());
  const { session_id, scope = defaultScope } = query;
  const location = { agent_id: agentId, session_id, scope };
  const facts = filterVisibleFacts(caller, agentId, allFacts);
  return {
    ...toAgentSummary(agentId, state, caller),
    relations: toRelationsResponse(computeRelations(allFacts, location)),
    degraded_sessions: listDegradedSessions(facts),
    ...toViolationsResponse(facts),
    supervisions: facts.supervisions.map(({ id, scope, supervisor, until }) => ({
      event_id: id,
      scope,
      supervisor,
      expires_at: formatIsoTime(until),
    })),
    revocations: facts.revocations.map(({ id, scope, path }) => ({
      event_id: id,
      scope,
      agent_id: path,
    })),
    limits: facts.limits.map(({ id, scope, path, tools }) => ({
      event_id: id,
      scope,
      agent_id: path,
      tools,
    })),
    delegations: facts.delegations.map(toDelegationResponse),
    permits: facts.permits.map(({ id, scope, until }) => ({
      event_id: id,
      scope,
      expires_at: formatIsoTime(until),
    })),
    shadow: toViolationsResponse(facts.shadow),
  };
}

/** The facts in the caller's scopes that apply to `agentId` or its sub-agents. */
function filterVisibleFacts(caller: Caller, agentId: string, facts: Facts): Facts {
  const isInScope = ({ scope }: { scope: string }): boolean => canAccessScope(caller, scope);
  const isOnPath = ({ path }: { path: string }): boolean =>
    isSameOrDescendantAgent(agentId, path) || isSameOrDescendantAgent(path, agentId);
  return {
    ...facts,
    breaches: facts.breaches.filter(isInScope),
    strikes: facts.strikes.filter(isInScope),
    supervisions: facts.supervisions.filter(isInScope),
    revocations: facts.revocations.filter(isOnPath),
    limits: facts.limits.filter(isInScope).filter(isOnPath),
    delegations: facts.delegations.filter(
      (each) => isOnPath(each) && isDelegationVisible(caller, each),
    ),
    permits: facts.permits.filter(isInScope),
    shadow: {
      ...facts.shadow,
      breaches: facts.shadow.breaches.filter(isInScope),
      strikes: facts.shadow.strikes.filter(isInScope),
    },
  };
}
