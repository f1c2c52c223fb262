import type * as api from '#contract';
import type { JevRequest } from '#contract/jev';
import { ApiResource } from './transport.js';

export class JevProxy extends ApiResource {
  systemOne(request: JevRequest, { scope }: api.Scoped = {}): Promise<api.ProxyReply> {
    return this.transport.send('POST', '/v1/systemone', { body: request, scope });
  }

  traces(query: Partial<api.TracesQuery> = {}): Promise<api.TraceSummary[]> {
    return this.transport.send('GET', '/v1/traces', { query });
  }

  trace(id: string): Promise<api.TraceView> {
    return this.transport.send('GET', `/v1/traces/${encodeURIComponent(id)}`);
  }

  feedback(request: api.FeedbackRequest): Promise<api.FeedbackReply> {
    return this.transport.send('POST', '/v1/feedback', { body: request });
  }

  metrics(): Promise<api.ProxyMetrics> {
    return this.transport.send('GET', '/v1/metrics');
  }

  providers(): Promise<api.Providers> {
    return this.transport.send('GET', '/v1/providers');
  }
}
