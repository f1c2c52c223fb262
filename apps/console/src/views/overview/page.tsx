import { lazy, type ReactNode, Suspense } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { Stats, Status } from '#contract';
import { useApiQuery } from '../../api/queries.js';
import { Card, EmptyState, Page, QueryResult } from '../../parts/page.js';
import { CopyableCode } from '../../parts/text.js';
import { Attention, useAttention } from './attention.js';
import { formatMilliseconds, Metrics } from './metrics.js';
import { Jev, Proxy } from './jev.js';
import { Shadow } from './shadow.js';
import './overview.css';

// Lazy, because the chart library is larger than the rest of the bundle.
const Chart = lazy(async () => ({ default: (await import('./chart.js')).Chart }));

const periods = ['hour', 'day', 'week'];

export function Overview(): ReactNode {
  const status = useApiQuery<Status>('/v1/status');
  const attention = useAttention();
  const requestedPeriod = useSearchParams()[0].get('period');
  const period = periods.find((each) => each === requestedPeriod) ?? 'hour';
  const stats = useApiQuery<Stats>('/v1/stats', { period });
  return (
    <Page title="Overview">
      <QueryResult query={status}>
        {({ agents, jev, shadow }) => (
          <>
            {agents.total === 0 && <GettingStarted />}
            {agents.total > 0 && <Attention agents={agents} query={attention} />}
            {agents.total > 0 && (
              <Card title="Decisions" actions={<Periods chosen={period} />}>
                <QueryResult query={stats}>
                  {(data) => <Decisions stats={data} period={period} />}
                </QueryResult>
              </Card>
            )}
            <div className="columns">
              <Jev jev={jev} usage={stats.data?.jev} period={period} />
              <Proxy />
            </div>
            {(shadow.targets > 0 || shadow.newest.length > 0) && <Shadow {...shadow} />}
          </>
        )}
      </QueryResult>
    </Page>
  );
}

const Periods = ({ chosen }: { chosen: string }): ReactNode => (
  <nav className="periods" aria-label="Period">
    {periods.map((period) => (
      <Link key={period} to={`?period=${period}`} aria-current={period === chosen}>
        Last {period}
      </Link>
    ))}
  </nav>
);

function Decisions({ stats, period }: { stats: Stats; period: string }): ReactNode {
  const { totals, latency_ms } = stats;
  if (totals.allow + totals.ask + totals.deny === 0)
    return <EmptyState title={`No calls in the last ${period}`} />;
  return (
    <>
      <Metrics>
        {{
          Allowed: totals.allow,
          Asked: totals.ask,
          Denied: totals.deny,
          'Half decided in': formatMilliseconds(latency_ms.p50),
          '95% in': formatMilliseconds(latency_ms.p95),
          '99% in': formatMilliseconds(latency_ms.p99),
        }}
      </Metrics>
      <div className="verdict-charts">
        <Suspense>
          <Chart stats={stats} />
        </Suspense>
      </div>
    </>
  );
}

const GettingStarted = (): ReactNode => (
  <Card title="No agent has called yet" subtitle="Each one appears here with its first tool call.">
    <p>Put the coding agents on this machine under Standing, then give one a task:</p>
    <CopyableCode>standing connect</CopyableCode>
    <p>Or look around a throwaway copy that is filled with sample agents:</p>
    <CopyableCode>standing demo --console</CopyableCode>
    <p>
      For an agent of your own, <Link to="/settings">make a key and call the API</Link>.
    </p>
  </Card>
);
