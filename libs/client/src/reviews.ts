import { setTimeout as sleep } from 'node:timers/promises';
import type * as api from '#contract';
import { ApiResource } from './transport.js';

export interface WaitOptions {
  /** After this, `wait` resolves with the status `waiting`. Default: ten minutes. */
  timeoutMs?: number;
}

type DecisionReference = string | { decision_id: string };

const polling = { defaultMs: 600_000, requestMs: 25_000, graceMs: 15_000, pauseMs: 250 };

const encodeDecisionId = (decision: DecisionReference): string =>
  encodeURIComponent(typeof decision === 'string' ? decision : decision.decision_id);

export class Reviews extends ApiResource {
  list(query: Partial<api.ReviewsQuery> = {}): Promise<api.ReviewQueue> {
    return this.transport.send('GET', '/v1/reviews', { query });
  }

  get(decision: DecisionReference): Promise<api.ReviewCase> {
    return this.transport.send('GET', `/v1/reviews/${encodeDecisionId(decision)}`);
  }

  answer(decision: DecisionReference, body: api.ReviewRequest): Promise<api.Review> {
    const path = `/v1/reviews/${encodeDecisionId(decision)}`;
    return this.transport.send('POST', path, { body, isIdempotent: true });
  }

  /** Resolves when the status is no longer `waiting`, or after `timeoutMs`. */
  async wait(
    decision: DecisionReference,
    { timeoutMs = polling.defaultMs }: WaitOptions = {},
  ): Promise<api.ReviewCase> {
    const { requestMs, graceMs, pauseMs } = polling;
    const path = `/v1/reviews/${encodeDecisionId(decision)}`;
    const deadline = Date.now() + timeoutMs;
    for (;;) {
      const waitMs = Math.max(0, Math.min(requestMs, deadline - Date.now()));
      const options = { query: { wait_seconds: waitMs / 1_000 }, timeoutMs: waitMs + graceMs };
      const reviewCase = await this.transport.send<api.ReviewCase>('GET', path, options);
      if (reviewCase.status !== 'waiting' || Date.now() >= deadline) return reviewCase;
      // A replica that is stopping or at capacity responds immediately.
      await sleep(pauseMs);
    }
  }

  /** An `onAsk` for `govern` that runs the tool only if a reviewer approves in time. */
  onAsk(options?: WaitOptions): (decision: DecisionReference) => Promise<boolean> {
    return async (decision) => (await this.wait(decision, options)).status === 'approved';
  }

  /** Checks whether an earlier `allow` is still valid. */
  check(decision: DecisionReference): Promise<api.DecisionCheck> {
    return this.transport.send('GET', `/v1/decisions/${encodeDecisionId(decision)}/check`);
  }

  grant(body: api.GrantRequest): Promise<api.GrantView> {
    return this.transport.send('POST', '/v1/grants', { body });
  }

  grants(query: Pick<api.GrantsQuery, 'scope'> = {}): Promise<api.GrantView[]> {
    return this.transport.fetchAllPages('/v1/grants', query);
  }

  endGrant(grantId: string): Promise<api.GrantView> {
    return this.transport.send('DELETE', `/v1/grants/${encodeDecisionId(grantId)}`);
  }
}
