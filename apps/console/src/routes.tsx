import { Navigate, type RouteObject } from 'react-router';
import { Layout, NotFound, RouteError } from './layout.js';
import { Overview } from './views/overview/page.js';

const views: RouteObject[] = [
  // Not lazy: most visits start at the overview.
  { index: true, element: <Overview /> },
  { path: 'agents', lazy: () => import('./views/agents/page.js') },
  { path: 'agents/:id', lazy: () => import('./views/agent/page.js') },
  { path: 'decisions/:id', lazy: () => import('./views/decision/page.js') },
  { path: 'reviews', lazy: () => import('./views/reviews/page.js') },
  { path: 'sources', lazy: () => import('./views/sources/page.js') },
  { path: 'replay', lazy: () => import('./views/replay/page.js') },
  { path: 'policy', lazy: () => import('./views/policy/page.js') },
  { path: 'ledger', lazy: () => import('./views/ledger/page.js') },
  { path: 'traces', lazy: () => import('./views/traces/page.js') },
  { path: 'settings', lazy: () => import('./views/settings/page.js') },
  { path: 'dashboard', element: <Navigate to="/" replace /> },
  { path: '*', element: <NotFound /> },
];

export const routes: RouteObject[] = [
  {
    element: <Layout />,
    hydrateFallbackElement: <></>,
    children: [{ errorElement: <RouteError />, children: views }],
  },
];
