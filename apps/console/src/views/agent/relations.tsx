import type { ReactNode } from 'react';
import type { AgentView, SubAgent } from '#contract';
import { usePagedQuery } from '../../api/queries.js';
import { AgentLink, Badge, getTone } from '../../parts/badge.js';
import { getAgentUrl } from '../../parts/override.js';
import { Card, PagedList } from '../../parts/page.js';
import { Text } from '../../parts/text.js';

type Edge = { relation: string; party: string; state: string };

const maxListedNames = 3;

const formatNames = (names: string[]): string =>
  names.slice(0, maxListedNames).join(', ') +
  (names.length > maxListedNames ? ` and ${names.length - maxListedNames} more` : '');

function getDelegationEdge(agent: AgentView): Omit<Edge, 'relation'> {
  const { relations, degraded_sessions: sessions } = agent;
  if (relations.delegation === 'revoked') return { party: 'Every session', state: 'revoked' };
  return sessions.length > 0
    ? { party: `Session ${formatNames(sessions)}`, state: 'degraded' }
    : { party: 'Every session', state: 'active' };
}

function buildEdges(agent: AgentView): Edge[] {
  const { suspended_scopes: scopes, supervisions } = agent;
  const supervisors = supervisions.map(
    ({ supervisor, scope, expires_at }) =>
      `${supervisor} in ${scope}, until ${new Date(expires_at).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' })}`,
  );
  return [
    { relation: 'Trust', party: 'The organisation', state: agent.trust },
    { relation: 'Delegation', ...getDelegationEdge(agent) },
    {
      relation: 'Authorization',
      party: formatNames(scopes) || 'Every scope',
      state: scopes.length > 0 ? 'suspended' : 'active',
    },
    {
      relation: 'Supervision',
      party: formatNames(supervisors) || 'No supervisor',
      state: supervisors.length > 0 ? 'supervised' : 'none',
    },
  ];
}

export function Relations({ agent }: { agent: AgentView }): ReactNode {
  const subAgentsUrl = `${getAgentUrl(agent.agent_id)}/sub-agents`;
  const subAgents = usePagedQuery<SubAgent>(subAgentsUrl, { limit: 8 });
  const hasDelegation = (id: string): boolean =>
    agent.delegations.some(({ agent_id }) => agent_id === id);
  return (
    <Card title="Relations">
      <div className="relations">
        <ul className="bare edges">
          {buildEdges(agent).map(({ relation, party, state }) => (
            <li key={relation} className={getTone(state)}>
              <div className="node">
                <strong>{relation}</strong>
                <Text as="p" className="muted small">
                  {party}
                </Text>
              </div>
              <Badge>{state}</Badge>
            </li>
          ))}
        </ul>
        <div className="node self">
          <Text>{agent.agent_id}</Text>
          {hasDelegation(agent.agent_id) && <Badge>bounded</Badge>}
        </div>
        <div className="stack offspring">
          <PagedList pages={subAgents} empty={<p className="muted small">No sub-agents</p>}>
            {(items) => (
              <ul className="bare" aria-label="Sub-agents">
                {items.map(({ agent_id, revoked }) => (
                  <li key={agent_id} className="node row">
                    <AgentLink id={agent_id} />
                    {revoked && <Badge>revoked</Badge>}
                    {hasDelegation(agent_id) && <Badge>bounded</Badge>}
                  </li>
                ))}
              </ul>
            )}
          </PagedList>
        </div>
      </div>
    </Card>
  );
}
