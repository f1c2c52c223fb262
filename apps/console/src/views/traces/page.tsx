import { useInfiniteQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { Page as PageOf, ProxyMetrics, TraceSummary } from '#contract';
import { truncateText } from '#common/text';
import { type PagedQuery, useApiQuery } from '../../api/queries.js';
import { requestJson } from '../../api/request.js';
import { Badge } from '../../parts/badge.js';
import { Card, EmptyState, Page, PagedList, QueryResult } from '../../parts/page.js';
import { DescriptionList, Table } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';
import { formatLatency, Trace } from './trace.js';

const limit = 50;

/** `/v1/traces` returns an array, not a `Page`. */
const useTraces = (): PagedQuery<TraceSummary> =>
  useInfiniteQuery({
    queryKey: ['/v1/traces'],
    initialPageParam: null as string | null,
    queryFn: async ({ pageParam: cursor, signal }): Promise<PageOf<TraceSummary>> => {
      const query = { limit, cursor };
      const items = await requestJson<TraceSummary[]>('GET', '/v1/traces', { query, signal });
      return { items, next: items[limit - 1]?.trace_id ?? null };
    },
    getNextPageParam: ({ next }) => next,
  });

export function Component(): ReactNode {
  const id = useSearchParams()[0].get('trace');
  return id ? <Trace key={id} id={id} /> : <Traces />;
}

function Traces(): ReactNode {
  const pages = useTraces();
  return (
    <Page title="Traces" subtitle="What your applications asked Jev through Standing’s proxy.">
      <PagedList
        pages={pages}
        empty={
          <EmptyState title="No traces yet">
            Give a Jev client <code>{location.origin}</code> as its base URL, and a gateway key from{' '}
            <Link to="/settings">Settings</Link>.
          </EmptyState>
        }
      >
        {(traces) => (
          <>
            <Totals />
            <Card title="Newest first">
              <Table rows={traces} getKey={({ trace_id }) => trace_id} columns={columns} />
            </Card>
          </>
        )}
      </PagedList>
    </Page>
  );
}

const columns: Record<string, (trace: TraceSummary) => ReactNode> = {
  When: (trace) => <Time at={trace.timestamp_iso} />,
  Input: ({ trace_id, input_preview, task, caller }) => (
    <>
      <Link to={`?trace=${trace_id}`}>
        <Text>{truncateText(input_preview || 'No text kept', 100)}</Text>
      </Link>
      <div className="muted">
        <Text>{task}</Text>, from <Text>{caller}</Text>
      </div>
    </>
  ),
  Result: ({ action }) => <Badge>{action}</Badge>,
  Confidence: ({ confidence }) => confidence?.toFixed(2) ?? '–',
  Served: formatLatency,
  Label: ({ human_label }) =>
    human_label ? (
      <Text>{truncateText(human_label, 40)}</Text>
    ) : (
      <span className="muted">none</span>
    ),
};

function Totals(): ReactNode {
  const query = useApiQuery<ProxyMetrics>('/v1/metrics');
  return (
    <Card title="In all">
      <QueryResult query={query}>
        {({ expected_calibration_error: error, ...metrics }) => (
          <DescriptionList>
            {{
              Calls: metrics.total_logged_decisions.toLocaleString(),
              'From the cache': metrics.cache_hits.toLocaleString(),
              Merged: metrics.merged_requests.toLocaleString(),
              'Labels compared': metrics.compared_labels.toLocaleString(),
              'Calibration error':
                error === null ? 'no labels yet' : `${(error * 100).toFixed(1)} points`,
            }}
          </DescriptionList>
        )}
      </QueryResult>
    </Card>
  );
}
