import type * as api from '#contract';
import { ApiResource } from './transport.js';

const timeoutMs = 3_600_000;

export class Ledger extends ApiResource {
  /** Newest first. A page may be short, or empty, and still have a `next`. */
  events(query: Partial<api.LedgerQuery> = {}): Promise<api.Page<api.EventView>> {
    return this.transport.send('GET', '/v1/ledger', { query });
  }

  verify(): Promise<api.Verification> {
    return this.transport.send('GET', '/v1/audit/verify', { timeoutMs });
  }

  checkpoint(): Promise<api.Signing> {
    return this.transport.send('POST', '/v1/audit/checkpoints', { isIdempotent: true, timeoutMs });
  }

  erase(body: api.ErasureRequest): Promise<api.ErasureReply> {
    return this.transport.send('POST', '/v1/audit/erasures', { body, isIdempotent: true });
  }

  archive(body: api.ArchiveRequest): Promise<api.ArchiveReply> {
    return this.transport.send('POST', '/v1/audit/archives', { body, timeoutMs });
  }

  /** The stream throws if the export is truncated. */
  export(query: Partial<api.ExportQuery> = {}): Promise<AsyncIterable<Uint8Array>> {
    return this.transport.stream('GET', '/v1/audit/export', { query, timeoutMs });
  }
}
