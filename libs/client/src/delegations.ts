import type * as api from '#contract';
import { ApiResource } from './transport.js';

const bulkTimeoutMs = 60_000;

export class Delegations extends ApiResource {
  grant(body: api.DelegationRequest): Promise<api.DelegationView> {
    return this.transport.send('POST', '/v1/delegations', { body });
  }

  lift(eventId: string): Promise<api.DelegationView> {
    const path = `/v1/delegations/${encodeURIComponent(eventId)}`;
    return this.transport.send('DELETE', path, { isIdempotent: false });
  }

  subAgents(agentId: string): Promise<api.SubAgent[]> {
    return this.transport.fetchAllPages(`/v1/agents/${encodeURIComponent(agentId)}/sub-agents`);
  }

  /** Merges all pages. A restore skips breaches newer than the first page's `looked_at`. */
  async overrideMany(request: api.BulkOverrideRequest): Promise<api.BulkOverrideReply> {
    const sendPage = (body: object): Promise<api.BulkOverrideReply> =>
      this.transport.send('POST', '/v1/overrides/bulk', { body, timeoutMs: bulkTimeoutMs });
    const merged = await sendPage(request);
    while (merged.next !== null) {
      const page = await sendPage({ ...request, looked_at: merged.looked_at, cursor: merged.next });
      merged.changed.push(...page.changed);
      merged.skipped = merged.skipped.concat(page.skipped);
      merged.next = page.next;
    }
    return merged;
  }
}
