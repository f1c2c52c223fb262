import type { ReactNode } from 'react';
import { Link, NavLink, Outlet } from 'react-router';
import type { Status } from '#contract';
import { useApiQuery, useLiveUpdates, useReplayPrefetch } from './api/queries.js';
import { ApiError } from './api/request.js';
import { linkFailed, signOut } from './api/session.js';
import mark from './mark.svg';
import { EmptyState, Page } from './parts/page.js';
import { CopyableCode, Text } from './parts/text.js';

const navigationLinks = [
  ['/', 'Overview'],
  ['/reviews', 'Reviews'],
  ['/agents', 'Agents'],
  ['/sources', 'Sources'],
  ['/ledger', 'Ledger'],
  ['/traces', 'Traces'],
  ['/replay', 'Replay'],
  ['/policy', 'Policy'],
  ['/settings', 'Settings'],
] as const;

export function Layout(): ReactNode {
  const { data: status, error } = useApiQuery<Status>('/v1/status');
  const pendingCount = useApiQuery<{ total: number }>('/v1/reviews', { limit: 1 }).data?.total;
  useLiveUpdates();
  useReplayPrefetch();
  if (error instanceof ApiError && error.status === 401) return <SignedOut />;
  return (
    <div className="shell">
      <header className="side">
        <Link to="/" className="brand">
          <img src={mark} alt="" /> Standing
        </Link>
        <nav aria-label="Views">
          {navigationLinks.map(([path, name]) => (
            <NavLink key={path} to={path} end={path === '/'}>
              {name}
              {path === '/reviews' && !!pendingCount && (
                <span className="count">{pendingCount.toLocaleString()}</span>
              )}
            </NavLink>
          ))}
        </nav>
        <div className="who">
          {status && <Text as="span">{status.caller.name}</Text>}
          <button className="quiet" onClick={() => void signOut()}>
            Sign out
          </button>
        </div>
      </header>
      <main>
        <Outlet />
      </main>
    </div>
  );
}

const SignedOut = (): ReactNode => (
  <main className="alone">
    <Page title="Sign in to Standing">
      {linkFailed && <p className="notice warn">That link has been used or has expired.</p>}
      <p>Run this in a terminal. It opens the console through a link that works once.</p>
      <CopyableCode>standing console</CopyableCode>
    </Page>
  </main>
);

export const NotFound = (): ReactNode => (
  <Page title="No such page">
    <EmptyState title="Nothing is at this address">
      <Link to="/">Go to the overview</Link>
    </EmptyState>
  </Page>
);

export const RouteError = (): ReactNode => (
  <Page title="This view failed">
    <EmptyState title="It could not be shown">
      Standing may have been upgraded or stopped. <a href={location.href}>Load the page again</a>
    </EmptyState>
  </Page>
);
