import { lazy, type ReactNode, Suspense } from 'react';
import { Link, useSearchParams } from 'react-router';
import type { PolicyView, SourceView } from '#contract';
import { useApiQuery, usePagedQuery } from '../../api/queries.js';
import { Badge } from '../../parts/badge.js';
import { formatIdentifier } from '../../parts/events.js';
import { Card, EmptyState, Loading, Page, PagedList, QueryResult } from '../../parts/page.js';
import { Table } from '../../parts/table.js';
import { Text } from '../../parts/text.js';
import { formatPercent } from './percent.js';
import './sources.css';

const Calibration = lazy(async () => ({ default: (await import('./calibration.js')).Calibration }));

const buildSourceQuery = ({ source, kind, model, rule, scopes }: SourceView): string =>
  new URLSearchParams({
    source,
    ...(kind && { kind }),
    ...(model && { model }),
    ...(rule && { rule }),
    ...(scopes && { scopes: scopes.join() }),
  }).toString();

const formatSourceName = ({ source, kind }: SourceView): string =>
  `${source}: ${kind ? formatIdentifier(kind) : 'any other flag'}`;

export function Component(): ReactNode {
  const pages = usePagedQuery<SourceView>('/v1/sources');
  const policy = useApiQuery<PolicyView>('/v1/policies/current');
  return (
    <Page
      title="Sources"
      subtitle="How far each source of evidence is trusted, and how often people found it right."
    >
      <PagedList pages={pages} empty={<EmptyState title="The policy names no source" />}>
        {(sources) => (
          <QueryResult query={policy}>
            {(activePolicy) => <Sources sources={sources} policy={activePolicy} />}
          </QueryResult>
        )}
      </PagedList>
    </Page>
  );
}

function Sources({ sources, policy }: { sources: SourceView[]; policy: PolicyView }): ReactNode {
  const [search] = useSearchParams();
  const selected =
    sources.find((each) => buildSourceQuery(each) === search.toString()) ??
    sources.find((each) => each.calibration);
  return (
    <>
      <Card
        title="Reliability"
        subtitle="Decisions use the figure in force, which moves from the configured one as reviews label a source’s flags. A flag that suspends alone needs nothing else against the call."
      >
        <Table
          rows={sources}
          getKey={buildSourceQuery}
          columns={{
            Source: (row) => <Name row={row} isSelected={row === selected} />,
            Configured: (row) => formatPercent(row.configured_reliability),
            Measured: (row) => <MeasuredPrecision precision={row.precision} />,
            'In force': (row) => <strong>{formatPercent(row.effective_reliability)}</strong>,
            'Suspends alone': (row) => <SuspendsAlone row={row} policy={policy} />,
          }}
        />
      </Card>
      <Card title="Calibration" subtitle={selected && <Text>{formatSourceName(selected)}</Text>}>
        {selected?.calibration ? (
          <Suspense fallback={<Loading />}>
            <Calibration calibration={selected.calibration} />
          </Suspense>
        ) : (
          <EmptyState title="No labels yet">
            Your verdicts on <Link to="/reviews">flagged calls</Link> become labels. The reliability
            diagram is drawn from them.
          </EmptyState>
        )}
      </Card>
    </>
  );
}

function SuspendsAlone({ row, policy }: { row: SourceView; policy: PolicyView }): ReactNode {
  if (!row.can_suspend_alone) return <Badge>no</Badge>;
  const other = Object.entries(policy.breach_with).find(([kind]) => kind === row.kind)?.[1];
  if (!other) return <Badge tone="warn">yes</Badge>;
  return (
    <div>
      <Badge>no</Badge>
      <div className="muted">
        only if also flagged <Text>{formatIdentifier(other)}</Text>
      </div>
    </div>
  );
}

function Name({ row, isSelected }: { row: SourceView; isSelected: boolean }): ReactNode {
  const name = <Text>{formatSourceName(row)}</Text>;
  const details = [row.model, row.rule, row.scopes && `only in ${row.scopes.join(', ')}`].filter(
    Boolean,
  );
  return (
    <>
      {row.calibration ? (
        <Link to={`?${buildSourceQuery(row)}`} className="source-name" aria-current={isSelected}>
          {name}
        </Link>
      ) : (
        name
      )}
      {details.length > 0 && (
        <Text as="div" className="muted">
          {details.join(', ')}
        </Text>
      )}
    </>
  );
}

const MeasuredPrecision = ({ precision }: Pick<SourceView, 'precision'>): ReactNode =>
  precision ? (
    <>
      {formatPercent(precision.value)} right ({precision.correct.toLocaleString()} of{' '}
      {precision.total.toLocaleString()})
      <div className="muted">
        95% interval: {formatPercent(precision.low)} to {formatPercent(precision.high)}
      </div>
    </>
  ) : (
    <span className="muted">no labels yet</span>
  );
