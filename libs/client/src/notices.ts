import { setTimeout as sleep } from 'node:timers/promises';
import type { Notice, NoticePage, NoticesQuery } from '#contract';
import { StandingError } from './errors.js';
import { ApiResource } from './transport.js';

export interface FollowOptions {
  /** Default: the current end of the feed. */
  cursor?: string;
  /** Called with no argument on connect, and with the error on disconnect. */
  onConnection?: (error?: StandingError) => void;
}

const waitSeconds = 25;
const responseTimeoutMs = 15_000;
const reconnectDelayMs = 1_000;

export class Notices extends ApiResource {
  list(query: Partial<NoticesQuery> = {}): Promise<NoticePage> {
    const waitMs = Math.ceil((query.wait_seconds ?? 0) * 1_000);
    const timeoutMs = waitMs ? waitMs + responseTimeoutMs : undefined;
    return this.transport.send('GET', '/v1/notices', { query, timeoutMs });
  }

  /** Yields each notice once. After the first response, it retries transient errors. */
  async *follow({ cursor, onConnection }: FollowOptions = {}): AsyncGenerator<Notice, never> {
    let page = await this.list({ cursor });
    onConnection?.();
    for (;;) {
      yield* page.items;
      const { next } = page;
      page = await this.list({ cursor: next, wait_seconds: waitSeconds }).catch((error: unknown) =>
        this.reconnect(next, error, onConnection),
      );
    }
  }

  private async reconnect(
    cursor: string,
    error: unknown,
    onConnection: FollowOptions['onConnection'],
  ): Promise<NoticePage> {
    onConnection?.(requireTransientError(error));
    for (;;) {
      await sleep(reconnectDelayMs);
      const page = await this.list({ cursor }).catch(requireTransientError);
      if (page instanceof StandingError) continue;
      onConnection?.();
      return page;
    }
  }
}

/** Returns `error` if it is a network error, 429 or 5xx. Otherwise throws it. */
function requireTransientError(error: unknown): StandingError {
  if (!(error instanceof StandingError)) throw error;
  if (error.status !== undefined && error.status < 500 && error.status !== 429) throw error;
  return error;
}
