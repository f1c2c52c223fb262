import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { parseJson } from '#common/json';
import type * as api from '#contract';
import { StandingError } from './errors.js';
import { ApiResource } from './transport.js';

const backtestTimeoutMs = 3_600_000;

export class Policies extends ApiResource {
  /** Newest first. */
  list(): Promise<api.PolicySummary[]> {
    return this.transport.fetchAllPages('/v1/policies');
  }

  read(labelOrDigest = 'current'): Promise<api.PolicyView> {
    return this.transport.send('GET', `/v1/policies/${encodeURIComponent(labelOrDigest)}`);
  }

  check(body: api.PolicySource): Promise<api.PolicyCheck> {
    return this.transport.send('POST', '/v1/policies/check', { body, isIdempotent: true });
  }

  switch(body: api.SwitchRequest): Promise<api.SwitchReply> {
    return this.transport.send('POST', '/v1/policies/switch', { body });
  }

  suggestions(): Promise<api.RuleSuggestions> {
    return this.transport.send('GET', '/v1/policies/suggestions', { timeoutMs: 60_000 });
  }

  shadows(): Promise<api.ShadowTarget[]> {
    return this.transport.fetchAllPages('/v1/shadow');
  }

  setShadow(body: api.ShadowRequest): Promise<api.ShadowReply> {
    return this.transport.send('POST', '/v1/shadow', { body });
  }

  shadowStops(query: Partial<api.ShadowStopsQuery> = {}): Promise<api.Page<api.ShadowStop>> {
    return this.transport.send('GET', '/v1/shadow/stops', { query });
  }

  async backtest(
    body: { source: string; limit?: number },
    onProgress?: (progress: api.BacktestProgress) => void,
  ): Promise<api.BacktestResult> {
    const options = { body, timeoutMs: backtestTimeoutMs };
    const input = (await this.transport.stream('POST', '/v1/backtests', options)) as Readable;
    let detail = 'The backtest response ended without a result.';
    try {
      for await (const text of createInterface({ input })) {
        const line = parseJson(text) as api.BacktestLine;
        if (line.type === 'result') return line.result;
        if (line.type === 'error') detail = line.detail;
        else onProgress?.(line);
      }
    } catch (cause) {
      throw new StandingError(detail, undefined, { cause });
    } finally {
      input.destroy();
    }
    throw new StandingError(detail, 500);
  }
}
