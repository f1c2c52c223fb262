import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { EventView } from '#contract';
import { usePagedQuery } from '../../api/queries.js';
import { Badge } from '../../parts/badge.js';
import { describeEvent, formatEventCall } from '../../parts/events.js';
import { Filter } from '../../parts/forms.js';
import { Card, EmptyState, Page } from '../../parts/page.js';
import { PagedTable } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';
import { Audit, ChainOwner } from './audit.js';
import './ledger.css';

const eventTypes = Object.keys({
  ...{ decision: 0, instruction: 0, evidence: 0, outcome: 0, review: 0, delegation: 0 },
  ...{ override: 0, repair: 0, hold_expiry: 0, lapse: 0, clock_reset: 0, erasure: 0, note: 0 },
  ...{ policy: 0, reliability: 0, shadow: 0, grant: 0, grant_end: 0 },
  ...{ restriction: 0, restriction_end: 0, partial_approval: 0 },
  ...{ project_change: 0, project_acceptance: 0 },
} satisfies Record<EventView['type'], 0>);

/** Local midnight in ISO format. An invalid `day` is passed through for the service to reject. */
function toStartOfDay(day: string | null, offsetDays = 0): string | null {
  const date = new Date(`${day}T00:00`);
  date.setDate(date.getDate() + offsetDays);
  return Number.isNaN(date.getTime()) ? day : date.toISOString();
}

export function Component(): ReactNode {
  const [search] = useSearchParams();
  const filters = {
    agent_id: search.get('agent_id')?.trim().replace(/\/$/, ''),
    scope: search.get('scope')?.trim(),
    type: search.get('type'),
    verdict: search.get('verdict'),
    since: toStartOfDay(search.get('from')),
    until: toStartOfDay(search.get('to'), 1),
  };
  const pages = usePagedQuery<EventView>('/v1/ledger', filters);
  const empty = Object.values(filters).some(Boolean) ? (
    <EmptyState title="No event matches">An agent or a scope needs its whole name.</EmptyState>
  ) : (
    <EmptyState title="Nothing is recorded yet">
      <Link to="/settings">Connect an agent</Link>, and each of its calls appears here.
    </EmptyState>
  );
  return (
    <Page
      title="Ledger"
      subtitle="Every decision and every change, in a chain that shows tampering."
    >
      <Audit />
      <Card title="Events">
        <div className="ledger-filters">
          <Filter name="agent_id" label="Agent" />
          <Filter name="scope" label="Scope" />
          <Filter name="type" label="Kind" choices={eventTypes} />
          <Filter name="verdict" label="Verdict" choices={['allow', 'ask', 'deny']} />
          <Filter name="from" label="From" type="date" max="9999-12-31" />
          <Filter name="to" label="To" type="date" max="9999-12-31" />
        </div>
        <PagedTable pages={pages} empty={empty} getKey={({ id }) => id} columns={columns} />
        {pages.hasNextPage && pages.data?.pages.at(-1)?.items.length === 0 && (
          <p className="muted">
            No match in the events just searched. Show more looks further back.
          </p>
        )}
      </Card>
    </Page>
  );
}

function findEventPath(event: EventView): string | undefined {
  if (event.type === 'decision') return `/decisions/${event.id}`;
  if (event.type === 'outcome') return `/decisions/${event.about}`;
  if (event.type === 'note') return `/traces?trace=${event.about ?? event.id}`;
  if (event.type === 'policy') return `/policy?version=${event.digest}`;
  if (event.type === 'reliability') return '/sources';
  if (event.agent_id.startsWith('.')) return undefined;
  return `/agents/${encodeURIComponent(event.agent_id)}`;
}

function EventCell({ event }: { event: EventView }): ReactNode {
  const path = findEventPath(event);
  const call = formatEventCall(event);
  const sentence = <Text>{describeEvent(event)}</Text>;
  const linkContent = call ? (
    <Text as="code" className="ledger-call">
      {call}
    </Text>
  ) : (
    sentence
  );
  return (
    <>
      {path ? <Link to={path}>{linkContent}</Link> : linkContent}
      {call && <div className="muted">{sentence}</div>}
    </>
  );
}

const columns: Record<string, (event: EventView) => ReactNode> = {
  When: ({ at }) => <Time at={at} />,
  Kind: (event) => <Badge>{event.type === 'decision' ? event.verdict : event.type}</Badge>,
  Event: (event) => <EventCell event={event} />,
  Agent: ({ agent_id }) => <ChainOwner id={agent_id} />,
  Scope: (event) => <Text>{('scope' in event && event.scope) || '–'}</Text>,
};
