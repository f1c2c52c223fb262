import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { ShadowSummary } from '#contract';
import { AgentLink, Badge } from '../../parts/badge.js';
import { Card } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';
import { formatCall, formatCount } from '../../parts/events.js';

export function Shadow({ days, stopped, newest }: ShadowSummary): ReactNode {
  const countCalls = (verdict: string): number =>
    stopped.reduce((sum, { decision, calls }) => sum + (decision === verdict ? calls : 0), 0);
  return (
    <Card
      title="Let through by shadow mode"
      subtitle={`In the last ${formatCount(days, 'day')}, Standing would have denied ${formatCount(countCalls('deny'), 'call')} and asked about ${countCalls('ask').toLocaleString()}.`}
    >
      {newest.length > 0 && (
        <Table
          rows={newest}
          getKey={(call) => call.decision_id}
          columns={{
            Call: (call) => (
              <Link to={`/decisions/${call.decision_id}`}>
                <Text as="code">{formatCall(call.tool, call.input)}</Text>
              </Link>
            ),
            Agent: (call) => <AgentLink id={call.agent_id} />,
            'Would be': (call) => <Badge>{call.decision}</Badge>,
            When: (call) => <Time at={call.at} />,
          }}
        />
      )}
    </Card>
  );
}
