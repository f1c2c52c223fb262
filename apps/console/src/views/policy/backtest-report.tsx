import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { BacktestResult } from '#contract';
import { AgentLink, Badge } from '../../parts/badge.js';
import { formatCount, reasonLabels } from '../../parts/events.js';
import { DescriptionList } from '../../parts/table.js';
import { Text, Time } from '../../parts/text.js';

export const summarizeBacktest = ({ decisions: { changed, total } }: BacktestResult): string =>
  total === 0
    ? 'No call has been recorded yet, so the backtest shows nothing.'
    : `${changed.toLocaleString()} of ${formatCount(total, 'decision')} would change.`;

function listCaveats(result: BacktestResult): string[] {
  const { unscored, lacking, not_reclassified, unfilled_windows } = result;
  return [
    ...(unscored > 0
      ? [`Jev would be asked about ${formatCount(unscored, 'call')} for which no score is stored.`]
      : []),
    ...Object.entries(lacking).map(
      ([question, calls]) =>
        `Jev was not asked “${question}” in these words for ${formatCount(calls, 'call')}.`,
    ),
    ...(not_reclassified > 0
      ? [
          `The guard could not classify ${formatCount(not_reclassified, 'call')} again: the text is erased, or does not reproduce the recorded class.`,
        ]
      : []),
    ...unfilled_windows.map((name) => `The window ${name} reads results that were not stored.`),
  ];
}

const Change = ({ from, to }: { from: string; to: string }): ReactNode => (
  <>
    <Badge>{from}</Badge> to <Badge>{to}</Badge>
  </>
);

export function BacktestReport({ result }: { result: BacktestResult }): ReactNode {
  const { decisions, suspensions } = result;
  return (
    <>
      <strong role="status">{summarizeBacktest(result)}</strong>
      {decisions.changed > 0 && (
        <ul className="policy-list">
          {decisions.by_change.map(({ from, to, reason, calls }) => (
            <li key={`${from} ${to} ${reason}`}>
              {formatCount(calls, 'call')} from <Change from={from} to={to} />{' '}
              <span className="muted">{`as ${reasonLabels[reason]}`}</span>
            </li>
          ))}
        </ul>
      )}
      <DescriptionList>
        {{
          'Suspensions added': suspensions.added.toLocaleString(),
          'Suspensions removed': suspensions.removed.toLocaleString(),
          'Only the reason differs': decisions.reason_only.toLocaleString(),
        }}
      </DescriptionList>
      {listCaveats(result).map((caveat) => (
        <p key={caveat} className="notice warn">
          <Text>{caveat}</Text>
        </p>
      ))}
      <CollapsibleList title="Changed decisions" total={decisions.changed}>
        {decisions.items.map(({ decision_id, agent_id, tool, at, from, to, ...flags }) => (
          <li key={decision_id}>
            <Change from={from.decision} to={to.decision} />{' '}
            <Link to={`/decisions/${decision_id}`}>
              <Text>{tool}</Text> by <Text>{agent_id}</Text>
            </Link>
            , <Time at={at} />
            {flags.shadow && ', in shadow mode'}
            {flags.unscored && ', with no stored score'}
          </li>
        ))}
      </CollapsibleList>
      <CollapsibleList title="Changed suspensions" total={suspensions.added + suspensions.removed}>
        {suspensions.items.map(({ event_id, agent_id, scope, at, change }) => (
          <li key={`${event_id} ${scope}`}>
            <AgentLink id={agent_id} /> would {change === 'removed' && 'not '}have been suspended in{' '}
            <Text>{scope}</Text>, <Time at={at} />
          </li>
        ))}
      </CollapsibleList>
    </>
  );
}

type CollapsibleListProps = { title: string; total: number; children: ReactNode[] };

const CollapsibleList = ({ title, total, children: items }: CollapsibleListProps): ReactNode =>
  items.length > 0 && (
    <details>
      <summary>
        {title} ({items.length < total && `${items.length} of `}
        {total.toLocaleString()})
      </summary>
      <ul className="policy-list">{items}</ul>
    </details>
  );
