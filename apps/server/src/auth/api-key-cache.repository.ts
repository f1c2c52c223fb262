import { LRUCache } from 'lru-cache';
import type { Pool } from 'pg';
import { BatchLoader } from '#common/batch-loader';
import { runPrepared } from '#ledger';
import type { Caller } from './caller.js';

/** How long a check stays valid, measured from its start. */
export const keyCacheTtlMs = 1_000;

const maxRevocations = 1_000;
const maxCachedCharacters = 40_000_000;

// One statement, and so one snapshot: a key cannot be cached after its revocation was processed.
const checkKeysSql = `
  SELECT hash, NULL::integer AS revocation, json_build_object(
    'id', id, 'name', name, 'role', role, 'agent_id', agent_id, 'source', source,
    'reliability_ppm', reliability_ppm, 'scopes', scopes, 'sets_task', sets_task)::text AS caller
  FROM keys WHERE hash = ANY($1) AND revoked_at IS NULL
  UNION ALL
  (SELECT hash, revocation, NULL FROM keys WHERE revocation >= $2
   ORDER BY revocation DESC LIMIT ${maxRevocations})
  ORDER BY revocation`;

interface Row {
  hash: string;
  revocation: number | null;
  caller: string | null;
}

/** Caches API keys. One query for new revocations revalidates every cached key. */
export class ApiKeyCache {
  private readonly cached = new LRUCache<string, Caller>({ maxSize: maxCachedCharacters });
  private readonly loader = new BatchLoader(1_000, (hashes: string[]) => this.checkKeys(hashes));
  private lastRevoked: Row | undefined;
  private checkedAtMs = -Infinity;
  private isRefreshing = false;

  constructor(private readonly database: Pool) {}

  /** Rejects if the entry is stale and the database is unreachable. */
  async findCaller(hash: string): Promise<Caller | undefined> {
    const ageMs = performance.now() - this.checkedAtMs;
    const caller = this.cached.get(hash);
    if (!caller || ageMs >= keyCacheTtlMs) return this.loader.load(hash);
    if (ageMs >= keyCacheTtlMs / 2 && !this.isRefreshing) void this.refreshCache(hash);
    return caller;
  }

  /** Runs in the background before the TTL ends. On failure the cache expires. */
  private async refreshCache(hash: string): Promise<void> {
    this.isRefreshing = true;
    await Promise.allSettled([this.loader.load(hash)]);
    this.isRefreshing = false;
  }

  private async checkKeys(hashes: string[]): Promise<(Caller | undefined)[]> {
    const startMs = performance.now();
    const values = [[...new Set(hashes)], this.lastRevoked?.revocation ?? 0];
    const statement = { name: 'check_keys', text: checkKeysSql, values };
    const rows = await runPrepared<Row>(this.database, statement);
    this.evictRevoked(rows.filter(({ revocation }) => revocation !== null));
    const found = new Map<string, Caller>();
    for (const { hash, caller } of rows) {
      if (caller === null) continue;
      found.set(hash, JSON.parse(caller) as Caller);
      this.cached.set(hash, found.get(hash), { size: hash.length + caller.length });
    }
    this.checkedAtMs = startMs;
    return hashes.map((hash) => found.get(hash));
  }

  private evictRevoked(revoked: Row[]): void {
    // The list was truncated at `maxRevocations`, or the database was rolled back.
    const hasGap =
      revoked.length === maxRevocations ||
      (this.lastRevoked && this.lastRevoked.hash !== revoked[0]?.hash);
    if (hasGap) this.cached.clear();
    for (const { hash } of revoked) this.cached.delete(hash);
    this.lastRevoked = revoked.at(-1);
  }
}
