import { type BeforeApplicationShutdown, Injectable, type OnModuleInit } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { DataSource } from 'typeorm';
import type { Answers } from '#contract/jev';
import { systemChainId } from '#kernel';
import { JobsService } from '../../jobs/jobs.service.js';
import { createThrottledWarning, type Warn } from '../../platform/log.js';
import { Runtime } from '../../platform/runtime.js';

const cacheLimits = {
  entryBytes: 256 * 1024,
  memoryEntries: 10_000,
  memoryBytes: 32 * 1024 * 1024,
  storedEntries: 200_000,
  storedBytes: 256 * 1024 * 1024,
} as const;
const expiryIntervalMs = 60_000;
const flushDelayMs = 100;

export interface CacheLookup {
  stored?: Answers;
  globalStateVersion: number;
}

interface LookupRow {
  version: number;
  answers: string | null;
  stored_at: number;
}

// Every miss also needs the global state's version, so one query returns both.
const lookupSql = `
  SELECT coalesce((SELECT version FROM agents WHERE id = '${systemChainId}'), 0) AS version, answers, stored_at
  FROM (SELECT) one LEFT JOIN cached_answers ON key = $1 AND stored_at > $2`;

const upsertSql = `
  INSERT INTO cached_answers SELECT * FROM unnest($1::text[], $2::text[], $3::bigint[]) ORDER BY 1
  ON CONFLICT (key) DO UPDATE SET answers = excluded.answers, stored_at = excluded.stored_at`;

const expireSql = `
  DELETE FROM cached_answers WHERE stored_at <= greatest($1, (
    SELECT max(stored_at) FROM (
      SELECT stored_at, count(*) OVER newer AS entries, sum(octet_length(answers)) OVER newer AS bytes
      FROM cached_answers WINDOW newer AS (ORDER BY stored_at DESC ROWS UNBOUNDED PRECEDING)
    ) ranked WHERE entries > ${cacheLimits.storedEntries} OR bytes > ${cacheLimits.storedBytes}))`;

/** An LRU cache in front of PostgreSQL. Entries are JSON text, so that readers cannot mutate them. */
@Injectable()
export class AnswerCacheRepository implements OnModuleInit, BeforeApplicationShutdown {
  private readonly memory = new LRUCache<string, string>({
    max: cacheLimits.memoryEntries,
    maxSize: cacheLimits.memoryBytes,
    sizeCalculation: (json) => json.length * 2,
  });
  private readonly pendingWrites = new Map<string, { json: string; at: number }>();
  private readonly ttlMs: number;
  private readonly warn: Warn;

  constructor(
    { settings, log }: Runtime,
    private readonly database: DataSource,
    private readonly jobs: JobsService,
  ) {
    this.ttlMs = settings.proxy.cacheSeconds * 1_000;
    this.warn = createThrottledWarning(log, 'an answer was not cached');
  }

  onModuleInit(): void {
    const intervalMs = Math.min(expiryIntervalMs, this.ttlMs || Infinity);
    this.jobs.schedulePeriodic('expire_answers', intervalMs, () =>
      this.database.query(expireSql, [Date.now() - this.ttlMs]),
    );
  }

  getFromMemory(key: string): Answers | undefined {
    const json = this.memory.get(key);
    return json === undefined ? undefined : (JSON.parse(json) as Answers);
  }

  async loadFromDatabase(key: string): Promise<CacheLookup> {
    const oldest = Date.now() - this.ttlMs;
    const [row] = await this.database.query<[LookupRow]>(lookupSql, [key, oldest]);
    const { version: globalStateVersion, answers, stored_at } = row;
    if (answers === null || this.ttlMs === 0) return { globalStateVersion };
    this.memory.set(key, answers, { ttl: Math.min(this.ttlMs, stored_at - oldest) });
    return { globalStateVersion, stored: JSON.parse(answers) as Answers };
  }

  /** The insert is deferred, to not delay the trace's commit. A lost entry costs one request. */
  setAnswers(key: string, answers: Answers): void {
    const json = JSON.stringify(answers);
    if (this.ttlMs === 0 || Buffer.byteLength(json) > cacheLimits.entryBytes) return;
    this.memory.set(key, json, { ttl: this.ttlMs });
    if (this.pendingWrites.size === 0)
      setTimeout(() => void this.flushWrites(), flushDelayMs).unref();
    this.pendingWrites.set(key, { json, at: Date.now() });
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.flushWrites();
  }

  private async flushWrites(): Promise<void> {
    if (this.pendingWrites.size === 0) return;
    const entries = [...this.pendingWrites.values()];
    const columns = [
      [...this.pendingWrites.keys()],
      entries.map(({ json }) => json),
      entries.map(({ at }) => at),
    ];
    this.pendingWrites.clear();
    await this.database.query(upsertSql, columns).catch(this.warn);
  }
}
