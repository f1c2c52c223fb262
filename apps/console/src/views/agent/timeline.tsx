import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { EventView } from '#contract';
import type { Transition } from '#kernel';
import { Badge } from '../../parts/badge.js';
import { EventLine, findDecisionPath } from '../../parts/call.js';
import { Table } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';

const createRelationColumn =
  (name: Transition['relation']) =>
  (event: EventView): ReactNode => {
    const path = findDecisionPath(event);
    return event.transitions
      .filter(({ relation }) => relation === name)
      .map(({ to, scope, session_id, agent_id }, index) => (
        <div key={index} className="stop">
          {path ? (
            <Link to={path}>
              <Badge>{to}</Badge>
            </Link>
          ) : (
            <Badge>{to}</Badge>
          )}
          <Text as="p" className="muted small">
            {scope ?? session_id ?? agent_id ?? ''}
          </Text>
        </div>
      ));
  };

const columns: Record<string, (event: EventView) => ReactNode> = {
  When: ({ at }) => <Time at={at} />,
  Trust: createRelationColumn('trust'),
  Delegation: createRelationColumn('delegation'),
  Authorization: createRelationColumn('authorization'),
  Supervision: createRelationColumn('supervision'),
  Cause: (event) => <EventLine event={event} />,
};

export const Timeline = ({ events }: { events: EventView[] }): ReactNode => (
  <div className="timeline">
    <Table rows={events} getKey={({ id }) => id} columns={columns} />
  </div>
);
