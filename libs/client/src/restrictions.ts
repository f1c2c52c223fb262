import type * as api from '#contract';
import { ApiResource } from './transport.js';

type RestrictionFilter = Pick<api.RestrictionsQuery, 'agent_id' | 'scope' | 'session_id'>;

export class Restrictions extends ApiResource {
  /** Adding a restriction that is already set returns the existing one. */
  add(body: api.RestrictionRequest): Promise<api.RestrictionView> {
    return this.transport.send('POST', '/v1/restrictions', { body, isIdempotent: true });
  }

  /** With `session_id`, the result includes the restrictions inferred from its prompts. */
  list(query: RestrictionFilter = {}): Promise<api.RestrictionView[]> {
    return this.transport.fetchAllPages('/v1/restrictions', query);
  }

  remove(restrictionId: string): Promise<api.RestrictionView> {
    return this.transport.send('DELETE', `/v1/restrictions/${encodeURIComponent(restrictionId)}`);
  }
}
