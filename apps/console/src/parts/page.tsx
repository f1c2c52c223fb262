import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useId } from 'react';
import { escapeInvisible } from '#common/text';
import type { PagedQuery } from '../api/queries.js';
import { Text } from './text.js';

interface SectionProps {
  title: string;
  subtitle?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export const Page = ({ title, subtitle, actions, children }: SectionProps): ReactNode => (
  <div className="stack">
    <title>{`${escapeInvisible(title)} · Standing`}</title>
    <div className="heading">
      <div>
        <Text as="h1">{title}</Text>
        {subtitle && <p className="muted">{subtitle}</p>}
      </div>
      {actions && <div className="row">{actions}</div>}
    </div>
    {children}
  </div>
);

export function Card({ title, subtitle, actions, children }: SectionProps): ReactNode {
  const id = useId();
  return (
    <section className="card" aria-labelledby={id}>
      <div className="heading">
        <div>
          <h2 id={id}>{title}</h2>
          {subtitle && <p className="muted">{subtitle}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export const EmptyState = ({ title, children }: SectionProps): ReactNode => (
  <div className="empty">
    <strong>{title}</strong>
    {children && <div className="muted">{children}</div>}
  </div>
);

export const ErrorAlert = ({ error }: { error: Error | null }): ReactNode =>
  error && (
    <p role="alert" className="notice bad">
      <Text>{error.message}</Text>
    </p>
  );

export const Loading = (): ReactNode => (
  <p role="status" className="loading">
    Loading…
  </p>
);

interface QueryResultProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'>;
  children: (data: Data) => ReactNode;
}

/** If a refetch fails, renders the error above the stale data. */
export function QueryResult<Data>({ query, children }: QueryResultProps<Data>): ReactNode {
  const { data, error } = query;
  return (
    <>
      <ErrorAlert error={error} />
      {data !== undefined ? children(data) : !error && <Loading />}
    </>
  );
}

export type PagedProps<Item> = { pages: PagedQuery<Item>; empty: ReactNode };
type PagedListProps<Item> = PagedProps<Item> & { children: (items: Item[]) => ReactNode };

export function PagedList<Item>({ pages, empty, children }: PagedListProps<Item>): ReactNode {
  const items = pages.data?.pages.flatMap((page) => page.items) ?? [];
  const fetchMore = (): void => void pages.fetchNextPage();
  return (
    <>
      <QueryResult query={pages}>
        {() => (items.length > 0 ? children(items) : !pages.hasNextPage && empty)}
      </QueryResult>
      {pages.hasNextPage && (
        <button className="more" disabled={pages.isFetchingNextPage} onClick={fetchMore}>
          Show more
        </button>
      )}
    </>
  );
}
