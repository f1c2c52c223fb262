import type { ReactNode } from 'react';
import { useLocation } from 'react-router';
import type { AgentView, EventView } from '#contract';
import type { OverrideAction } from '#kernel';
import { type PagedQuery, useApiQuery, usePagedQuery } from '../../api/queries.js';
import type { Query } from '../../api/request.js';
import { AgentLink, Badge } from '../../parts/badge.js';
import { EventLine } from '../../parts/call.js';
import { actionLabels, getAgentUrl, getRootAgentId, useOverride } from '../../parts/override.js';
import { Card, EmptyState, Page, PagedList, QueryResult } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';
import './agent.css';
import { Relations } from './relations.js';
import { Restrictions } from './restrictions.js';
import { Timeline } from './timeline.js';

const useEvents = (agentId: string, query: Query): PagedQuery<EventView> =>
  usePagedQuery(`${getAgentUrl(agentId)}/events`, { order: 'desc', ...query });

const getItems = (pages: PagedQuery<EventView>): EventView[] =>
  pages.data?.pages.flatMap(({ items }) => items) ?? [];

const getScope = (event: EventView): string | undefined =>
  'scope' in event ? event.scope : undefined;

const recentColumns: Record<string, (event: EventView) => ReactNode> = {
  When: ({ at }) => <Time at={at} />,
  Verdict: (event) => event.type === 'decision' && <Badge>{event.verdict}</Badge>,
  What: (event) => <EventLine event={event} />,
  Agent: ({ agent_id }) => <AgentLink id={agent_id} />,
  Scope: (event) => <Text>{getScope(event) ?? ''}</Text>,
};

export function Component(): ReactNode {
  // `useParams` would decode a literal "%2F" in an id to "/", which is a different agent's id.
  const id = decodeURIComponent(useLocation().pathname.split('/')[2]!);
  const agent = useApiQuery<AgentView>(getAgentUrl(id));
  const recent = useEvents(id, { limit: 15 });
  // Relations are stored on the root agent, including changes caused by sub-agents.
  const changes = useEvents(getRootAgentId(id), { limit: 20, transitions: true });
  if (!agent.data)
    return (
      <Page title={id}>
        <QueryResult query={agent}>{() => null}</QueryResult>
      </Page>
    );
  return (
    <Agent key={id} agent={agent.data} events={[...getItems(recent), ...getItems(changes)]}>
      <Card title="Timeline" subtitle="Each change to a relation, newest first, beside its cause.">
        <PagedList pages={changes} empty={<EmptyState title="No relation has ever changed" />}>
          {(events) => <Timeline events={events} />}
        </PagedList>
      </Card>
      <Card title="Recent calls" subtitle="With the tasks and reviews between them.">
        <PagedList pages={recent} empty={<EmptyState title="Nothing is recorded for this agent" />}>
          {(events) => (
            <div className="recent">
              <Table rows={events} getKey={({ id }) => id} columns={recentColumns} />
            </div>
          )}
        </PagedList>
      </Card>
    </Agent>
  );
}

type AgentProps = { agent: AgentView; events: EventView[]; children: ReactNode };

function Agent({ agent, events, children }: AgentProps): ReactNode {
  const { agent_id } = agent;
  const [openDialog, dialog] = useOverride(agent);
  const scope = agent.suspended_scopes[0] ?? events.map(getScope).find(Boolean) ?? 'default';
  const renderButton = (action: OverrideAction): ReactNode => (
    <button
      key={action}
      className={action === 'revoke' ? 'danger' : undefined}
      onClick={() => openDialog({ action, agent_id, scope })}
    >
      {actionLabels[action]}…
    </button>
  );
  const subtitle =
    agent_id === getRootAgentId(agent_id) ? (
      <>
        Last event <Time at={agent.last_event_at} />
      </>
    ) : (
      <>
        A sub-agent, which shares the standing of <AgentLink id={getRootAgentId(agent_id)} />
      </>
    );
  const actions = (['narrow', 'suspend', 'revoke'] as const).map(renderButton);
  return (
    <Page title={agent_id} subtitle={subtitle} actions={actions}>
      {dialog}
      <Restrictions agent={agent} events={events} open={openDialog} />
      <Relations agent={agent} />
      {children}
    </Page>
  );
}
