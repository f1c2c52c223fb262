import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { AgentSummary } from '#contract';
import { usePagedQuery } from '../../api/queries.js';
import type { Query } from '../../api/request.js';
import { AgentLink, Badge } from '../../parts/badge.js';
import { Filter } from '../../parts/forms.js';
import { EmptyState, Page } from '../../parts/page.js';
import { PagedTable } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';

const queriesByStanding = new Map<string, Query>([
  ['suspended', { suspended: true }],
  ['warning', { trust: 'warning', suspended: false }],
  ['revoked', { trust: 'revoked' }],
  ['active', { trust: 'active' }],
]);

const columns: Record<string, (agent: AgentSummary) => ReactNode> = {
  Agent: ({ agent_id }) => <AgentLink id={agent_id} />,
  Standing: ({ trust, suspended_scopes: scopes }) => (
    <Badge>{trust !== 'revoked' && scopes.length > 0 ? 'suspended' : trust}</Badge>
  ),
  'Suspended in': ({ suspended_scopes: scopes }) => <Text>{scopes.join(', ') || '–'}</Text>,
  'Last event': ({ last_event_at }) => <Time at={last_event_at} />,
};

export function Component(): ReactNode {
  const [params] = useSearchParams();
  const [search, standing] = [params.get('search')?.trim(), params.get('standing') ?? ''];
  const query = { search, ...queriesByStanding.get(standing) };
  const pages = usePagedQuery<AgentSummary>('/v1/agents', query);
  const empty =
    search || standing ? (
      <EmptyState title="No agent matches">
        Sub-agents are listed on their root agent’s page.
      </EmptyState>
    ) : (
      <EmptyState title="No agent has made a call yet">
        Each appears here with its first call. <Link to="/settings">Connect an agent</Link>
      </EmptyState>
    );
  return (
    <Page title="Agents" subtitle="Where each agent stands, given everything it has done.">
      <div className="card">
        <div className="filters">
          <Filter name="search" label="Search by name" />
          <Filter name="standing" label="Standing" choices={[...queriesByStanding.keys()]} />
        </div>
        <PagedTable pages={pages} empty={empty} getKey={(row) => row.agent_id} columns={columns} />
      </div>
    </Page>
  );
}
