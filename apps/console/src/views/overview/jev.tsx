import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { JevStatus, ProxyMetrics, Stats } from '#contract';
import { computeJevCost } from '#contract/pricing';
import { useApiQuery } from '../../api/queries.js';
import { Badge } from '../../parts/badge.js';
import { Card, QueryResult } from '../../parts/page.js';
import { Text } from '../../parts/text.js';
import { formatMilliseconds, Metrics } from './metrics.js';

function formatTokenCost(tokens: number): string {
  const dollars = computeJevCost(tokens);
  return dollars > 0 && dollars < 0.01 ? 'under $0.01' : `$${dollars.toFixed(2)}`;
}

function Health({ circuit, requests, failures }: NonNullable<JevStatus>): ReactNode {
  if (circuit !== 'closed' || (failures > 0 && failures >= requests))
    return <Badge tone="bad">failing</Badge>;
  return requests === 0 ? <Badge>not asked yet</Badge> : <Badge tone="good">answering</Badge>;
}

type JevProps = { jev: JevStatus; usage?: Stats['jev']; period: string };

export function Jev({ jev, usage, period }: JevProps): ReactNode {
  if (!jev) {
    return (
      <Card title="Jev" actions={<Badge>off</Badge>}>
        <p>
          Only the guard judges calls, so nothing is checked against the task. To turn Jev on, set{' '}
          <code>TYPESAFE_API_KEY</code> in <code>~/.standing/.env</code> and restart Standing.
        </p>
      </Card>
    );
  }
  return (
    <Card title="Jev" subtitle={`Tool calls, last ${period}`} actions={<Health {...jev} />}>
      {usage && (
        <Metrics>
          {{
            Judged: usage.answered,
            Failed: usage.failed,
            Tokens: usage.input_tokens,
            'At list price': formatTokenCost(usage.input_tokens),
          }}
        </Metrics>
      )}
      <p className="muted">
        <Text>{`${jev.model} at ${jev.url}`}</Text>
        {jev.last_failure && (
          <Text>{`. Last failure: ${jev.last_failure.replaceAll('_', ' ')}`}</Text>
        )}
      </p>
    </Card>
  );
}

export const Proxy = (): ReactNode => (
  <Card
    title="Jev proxy"
    subtitle="Other questions to Jev, all time"
    actions={<Link to="/traces">Traces</Link>}
  >
    <QueryResult query={useApiQuery<ProxyMetrics>('/v1/metrics')}>
      {(metrics) =>
        metrics.total_logged_decisions === 0 ? (
          <p>None yet. Point a Jev client at this address to have its calls cached and traced.</p>
        ) : (
          <Metrics>
            {{
              Requests: metrics.total_logged_decisions,
              'Cache hits': metrics.cache_hits,
              Merged: metrics.merged_requests,
              '95% in': formatMilliseconds(metrics.p95_latency_ms),
              'At list price': formatTokenCost(metrics.input_tokens),
            }}
          </Metrics>
        )
      }
    </QueryResult>
  </Card>
);
