import type pg from 'pg';
import type { ContextEntry } from '#context';
import { type LedgerEvent, type Policy, type GlobalState, systemChainId } from '#kernel';
import { decodePolicy, type PolicyDocument } from '#policy';
import { separator } from '../chain.js';
import { buildCommitStatement, type CommitPreconditions } from './commit.js';
import type { CommitRow } from './commit-sql.js';
import {
  hashContextKey,
  type LoadedRow,
  loadContextSql,
  loadLogsSql,
  toContextEntry,
} from './context-rows.js';
import type { PendingAppend } from './pending-append.js';
import { type ChainHead, toChainHead, type StoredHead } from '../head.js';
import { createPreparedPool, runPrepared } from './prepared.js';
import { ReplicationWaitMonitor, awaitReplicationSql } from './replication.js';
import { decodeGlobalState } from '../stored-state.js';

/** The global state and its policy, as of one event of the system chain. */
export interface ActiveConfiguration {
  globalState: GlobalState;
  policy: Policy;
}

export interface CommitResult {
  /** Roots whose appends were written, or whose heads were up to date. */
  current: Set<string>;
  /** Roots that already used one of the idempotency keys. Their appends are discarded. */
  retried: Set<string>;
}

interface KeyRequest {
  root: string;
  key: string;
  now: number;
}

export interface ReferencedEvent {
  root: string;
  body: LedgerEvent;
  /** The payload of an event that was requested by id. */
  text: string | null;
}

const loadHeadsSql = `SELECT id, version, at, hash, facts FROM agents WHERE id = ANY($1)`;

const loadConfigurationSql = `
  SELECT facts->'regime' AS regime, document FROM agents
  LEFT JOIN policies ON digest = facts->'regime'->>'policyDigest'
  WHERE id = '${systemChainId}'`;

const referencedEventsSql = `
  WITH named AS (SELECT root, seq, id, body, text FROM ledger WHERE id = ANY($1) OR retry_key = ANY($2))
  SELECT root, seq, body, CASE WHEN $3 AND id = ANY($1) THEN text END AS text FROM named
  UNION ALL
  SELECT root, seq, body, NULL FROM ledger
  WHERE about = ANY(ARRAY(SELECT id FROM named)) AND id NOT IN (SELECT id FROM named)
  ORDER BY seq`;

const splitRoots = (joined: string | null | undefined): string[] => joined?.split(separator) ?? [];

/** The writer's SQL statements, on a dedicated connection. */
export class LedgerDatabase {
  private readonly pool: pg.Pool;
  private readonly monitor = new ReplicationWaitMonitor();

  constructor(config: pg.PoolConfig, onError: (error: Error) => void) {
    this.pool = createPreparedPool(config, onError);
    this.pool.on('connect', (client) => this.monitor.watch(client));
  }

  async loadHeads(roots: string[]): Promise<Map<string, ChainHead>> {
    if (roots.length === 0) return new Map();
    const rows = await this.runSql<StoredHead>('load_heads', loadHeadsSql, [roots]);
    return new Map(rows.map((row) => [row.id, toChainHead(row)]));
  }

  async loadReferencedEvents(
    ids: string[],
    retryKeys: string[],
    withPayloads: boolean,
  ): Promise<ReferencedEvent[]> {
    if (ids.length + retryKeys.length === 0) return [];
    return this.runSql('recall', referencedEventsSql, [ids, retryKeys, withPayloads]);
  }

  /** The entries of each of `requests`, in the same order. */
  loadContext(requests: KeyRequest[]): Promise<ContextEntry[][]> {
    return this.loadEntries('load_context', loadContextSql, requests);
  }

  /** Like `loadContext`, for the page of each log that follows `lastSeq`. */
  loadLogs(requests: (KeyRequest & { lastSeq: number })[]): Promise<ContextEntry[][]> {
    const lastSeqs = requests.map(({ lastSeq }) => lastSeq);
    return this.loadEntries('load_logs', loadLogsSql, requests, lastSeqs);
  }

  /** `defaultPolicy` applies until a `policy` event is recorded. */
  async loadConfiguration(defaultPolicy: Policy): Promise<ActiveConfiguration> {
    type Row = { regime: Partial<GlobalState>; document: PolicyDocument | null };
    const [row] = await this.runSql<Row>('load_configuration', loadConfigurationSql, []);
    const policy = row?.document ? decodePolicy(row.document) : defaultPolicy;
    return { globalState: decodeGlobalState(row?.regime), policy };
  }

  async commit(
    appends: PendingAppend[],
    preconditions: CommitPreconditions,
  ): Promise<CommitResult | 'outdated'> {
    const { name, text, values } = buildCommitStatement(appends, preconditions);
    const row = (await this.runSql<CommitRow>(name, text, values))[0]!;
    if (row.is_outdated) return 'outdated';
    return {
      current: new Set([...splitRoots(row.won), ...splitRoots(row.unchanged)]),
      retried: new Set(splitRoots(row.retried)),
    };
  }

  /** Waits until everything read so far has reached the synchronous standby. */
  async awaitReplication(): Promise<void> {
    await this.runSql('confirm', awaitReplicationSql, []);
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  private async loadEntries(
    name: string,
    sql: string,
    requests: KeyRequest[],
    ...values: unknown[]
  ): Promise<ContextEntry[][]> {
    if (requests.length === 0) return [];
    const rows = await this.runSql<LoadedRow>(name, sql, [
      requests.map(({ root }) => root),
      requests.map(({ key }) => hashContextKey(key)),
      requests.map(({ now }) => now),
      ...values,
    ]);
    const entries = requests.map((): ContextEntry[] => []);
    for (const row of rows) entries[Number(row.index) - 1]!.push(toContextEntry(row));
    return entries;
  }

  private runSql<Row extends object>(
    name: string,
    text: string,
    values: unknown[],
  ): Promise<Row[]> {
    return this.monitor.runChecked(() => runPrepared<Row>(this.pool, { name, text, values }));
  }
}
