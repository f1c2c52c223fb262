import type * as api from '#contract';
import { ApiResource } from './transport.js';

export class Tasks extends ApiResource {
  decide(body: api.TaskRequest, { scope }: api.Scoped = {}): Promise<api.TaskDecision> {
    const isIdempotent = body.idempotency_key != null;
    return this.transport.send('POST', '/v1/decide', { body, scope, isIdempotent });
  }

  list(): Promise<api.TaskList> {
    return this.transport.send('GET', '/v1/tasks');
  }

  register(policy: api.TaskSource['policy']): Promise<api.TaskRegistration> {
    return this.transport.send('POST', '/v1/tasks/register', { body: { policy } });
  }

  selfTest(): Promise<api.SelfTestReport> {
    return this.transport.send('POST', '/v1/diagnostics/self-test');
  }
}
