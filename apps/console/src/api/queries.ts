import {
  type InfiniteData,
  QueryClient,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import { useEffect } from 'react';
import type { Page } from '#contract';
import { type Query, requestJson } from './request.js';

/** Polling interval for changes that emit no notification, such as allowed calls. */
const refetchIntervalMs = 5_000;

export const queryClient = new QueryClient({
  defaultOptions: {
    // `networkMode: 'always'`: a service on localhost is reachable while the browser is offline.
    queries: { retry: false, refetchInterval: refetchIntervalMs, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

export function useApiQuery<Reply>(path: string, query?: Query): UseQueryResult<Reply> {
  return useQuery({
    queryKey: [path, query],
    queryFn: ({ signal }) => requestJson<Reply>('GET', path, { query, signal }),
  });
}

/** The service runs the shipped scenarios on the first request, so prefetch after the first render. */
export function useReplayPrefetch(): void {
  useEffect(() => {
    const prefetchFixtures = (): void =>
      void requestJson('GET', '/v1/replay/fixtures').catch(() => undefined);
    const timer = setTimeout(prefetchFixtures, 2_000);
    return () => clearTimeout(timer);
  }, []);
}

export type PagedQuery<Item> = UseInfiniteQueryResult<InfiniteData<Page<Item>>>;

export function usePagedQuery<Item>(path: string, query?: Query): PagedQuery<Item> {
  return useInfiniteQuery({
    queryKey: [path, query, 'pages'],
    initialPageParam: null as string | null,
    queryFn: ({ pageParam: cursor, signal }) =>
      requestJson<Page<Item>>('GET', path, { query: { limit: 50, ...query, cursor }, signal }),
    getNextPageParam: ({ next }) => next,
  });
}

/** A mutation that invalidates all queries when it settles. */
export function useApiMutation<Input, Reply>(
  mutationFn: (input: Input) => Promise<Reply>,
): UseMutationResult<Reply, Error, Input> {
  return useMutation({ mutationFn, onSettled: () => void queryClient.invalidateQueries() });
}

/** Long-polls `/v1/notices`, except in a hidden tab: browsers allow six connections per host. */
export function useLiveUpdates(): void {
  useEffect(() => {
    const abortController = new AbortController();
    const { signal } = abortController;
    const waitMs = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
    const pollNotifications = async (): Promise<void> => {
      let cursor: string | null = null;
      while (!signal.aborted) {
        const query: Query = { cursor, wait_seconds: 25 };
        const request = document.hidden
          ? undefined
          : requestJson<Page<unknown>>('GET', '/v1/notices', { query, signal });
        const page = await request?.catch(() => undefined);
        cursor = page?.next ?? cursor;
        if (page?.items.length) await queryClient.invalidateQueries();
        await waitMs(page ? 250 : 2_000);
      }
    };
    void pollNotifications();
    return () => abortController.abort();
  }, []);
}
