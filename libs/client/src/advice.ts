import type * as api from '#contract';
import { ApiResource } from './transport.js';

const pruneTimeoutMs = 60_000;

export class Advice extends ApiResource {
  prune(body: api.PruneRequest, { scope }: api.Scoped = {}): Promise<api.PruneReply> {
    return this.transport.send('POST', '/v1/prune', { body, scope, timeoutMs: pruneTimeoutMs });
  }

  verify(body: api.VerifyRequest, { scope }: api.Scoped = {}): Promise<api.VerifyReply> {
    return this.transport.send('POST', '/v1/verify', { body, scope });
  }

  route(body: api.RouteRequest, { scope }: api.Scoped = {}): Promise<api.RouteReply> {
    return this.transport.send('POST', '/v1/route', { body, scope });
  }

  classify(body: api.ClassifyRequest, { scope }: api.Scoped = {}): Promise<api.ClassifyReply> {
    return this.transport.send('POST', '/v1/classify', { body, scope });
  }

  recordRoute(body: api.RouteTakenRequest): Promise<api.RouteTakenReply> {
    return this.transport.send('POST', '/v1/classify/routes', { body, isIdempotent: true });
  }

  report(): Promise<api.RouteReport> {
    return this.transport.send('GET', '/v1/classify/report');
  }
}
