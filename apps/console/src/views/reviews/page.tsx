import { type ReactNode, useEffect, useState } from 'react';
import { useSearchParams } from 'react-router';
import type { ReviewCase } from '#contract';
import { usePagedQuery } from '../../api/queries.js';
import { Badge } from '../../parts/badge.js';
import { formatCall } from '../../parts/events.js';
import { Filter } from '../../parts/forms.js';
import { useShortcuts } from '../../parts/shortcuts.js';
import { EmptyState, Page, PagedList } from '../../parts/page.js';
import { Text, Time } from '../../parts/text.js';
import { Case } from './case.js';
import './reviews.css';

/** Selects by id, and automatically only on first load, so that live updates cannot change it. */
function useSelection(items?: ReviewCase[]): [string | null | undefined, (id: string) => void] {
  const [search, setSearch] = useSearchParams();
  const urlCaseId = search.get('case');
  const [selected, select] = useState<string | null | undefined>(urlCaseId ?? undefined);
  if (selected === undefined && items) select(items[0]?.decision_id ?? null);
  useEffect(() => {
    if (selected && selected !== urlCaseId)
      setSearch({ ...Object.fromEntries(search), case: selected }, { replace: true });
  }, [selected, urlCaseId, search, setSearch]);
  return [selected, select];
}

function scrollIntoView(entry: HTMLElement | null): void {
  entry?.closest('ul')!.scrollTo({ top: entry.offsetTop - entry.offsetHeight });
}

export function Component(): ReactNode {
  const [search] = useSearchParams();
  const pages = usePagedQuery<ReviewCase>('/v1/reviews', { kind: search.get('kind'), limit: 25 });
  const items = pages.data?.pages.flatMap((page) => page.items);
  const [selected, select] = useSelection(items);
  // The queue is sorted by id, so this also works after `selected` has left the queue.
  const ids = items?.map(({ decision_id }) => decision_id) ?? [];
  const next = ids.find((id) => id > (selected ?? ''));
  const previous = ids.findLast((id) => id < (selected ?? ''));
  useShortcuts({
    j: next ? () => select(next) : pages.hasNextPage && (() => void pages.fetchNextPage()),
    k: !!previous && (() => select(previous)),
  });
  const renderItem = (item: ReviewCase): ReactNode => (
    <li key={item.decision_id} ref={item.decision_id === selected ? scrollIntoView : null}>
      <button aria-current={item.decision_id === selected} onClick={() => select(item.decision_id)}>
        <QueueItem {...item} />
      </button>
    </li>
  );
  const empty = (
    <EmptyState title="Nothing waits for you">
      Held calls and breaches appear here as they happen.
    </EmptyState>
  );
  return (
    <Page
      title="Reviews"
      subtitle="Calls that wait for a person, oldest first."
      actions={<Legend />}
    >
      <div className="reviews">
        <div className="card queue">
          <Filter name="kind" label="Kind" choices={['ask', 'breach']} />
          <PagedList pages={pages} empty={empty}>
            {(cases) => (
              <ul className="bare" aria-label="Queue">
                {cases.map(renderItem)}
              </ul>
            )}
          </PagedList>
        </div>
        {selected && <Case key={selected} id={selected} />}
        {!selected && next && <EmptyState title="Choose a call, or press j" />}
      </div>
    </Page>
  );
}

const shortcuts = { j: 'next', k: 'previous', a: 'approve', r: 'reject', b: 'breach' };

const Legend = (): ReactNode => (
  <p className="muted small row legend">
    {Object.entries(shortcuts).map(([key, name]) => (
      <span key={key}>
        <kbd>{key}</kbd> {name}
      </span>
    ))}
  </p>
);

const QueueItem = ({ agent_id, at, call, is_breach }: ReviewCase): ReactNode => (
  <>
    <Text as="code">{call ? formatCall(call.tool, call.input) : 'A detector’s report'}</Text>
    <span className="muted small">
      <Badge>{is_breach ? 'breach' : 'ask'}</Badge> <Text>{agent_id}</Text> · <Time at={at} />
    </span>
  </>
);
