import type { ProviderClients, TaskPolicy } from '#jev-proxy/tasks';

export interface AdviceContext extends ProviderClients {
  policy: TaskPolicy;
  /** Selects the entry of `policy.client_overrides`. */
  client_id?: string | null;
}

/** A reply without the fields that the service adds. */
export type AdviceResult<Reply> = Omit<Reply, 'latency_ms' | 'trace_id'>;

export const getErrorMessage = (error: unknown): string => (error as Error).message;
