import type * as api from '#contract';
import { ApiResource } from './transport.js';

export class Projects extends ApiResource {
  /** What `accept` would change. */
  check(body: api.ProjectRequest): Promise<api.ProjectChanges> {
    return this.transport.send('POST', '/v1/projects/check', { body, isIdempotent: true });
  }

  accept(body: api.ProjectRequest): Promise<api.ProjectChanges> {
    return this.transport.send('POST', '/v1/projects/accept', { body, isIdempotent: true });
  }
}
