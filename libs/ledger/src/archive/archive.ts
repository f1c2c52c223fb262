import { rm } from 'node:fs/promises';
import pg from 'pg';
import { refreshAgentScopes } from '../read/agent-scopes.js';
import { readArchiveSnapshots } from '../verify/archive-snapshot.js';
import { readPolicies } from '../verify/entries.js';
import { generateSignedLines } from '../verify/export.js';
import { beginSnapshotSql, connectReader } from '../read/reader.js';
import type { CheckpointStore } from '../verify/checkpoint-store.js';
import type { ArchiveReply } from '#contract';
import { writeArchive } from './file.js';
import { type SegmentChanges, prepareSegmentChanges } from './segment.js';
import { isBatchFull, type ArchiveSegment, planArchive } from './plan.js';

const attemptsMax = 5;
const lockNotAvailable = '55P03';

export interface ArchiveOptions {
  before: number;
  directory: string;
  dryRun: boolean;
}

export type ArchiveResult = Omit<ArchiveReply, 'dry_run' | 'folder'>;

const tryLockSql = `SELECT WHERE pg_try_advisory_lock(hashtext('standing.archive'))`;

// `lock_timeout` fires before the deadlock detector could abort a decision's commit.
const beginArchiveSql = `BEGIN; SET LOCAL standing.archiving = 'on'; SET LOCAL lock_timeout = '200ms';
  SET LOCAL jit = off; SET LOCAL idle_in_transaction_session_timeout = '2s'`;

const upsertSnapshotsSql = `
  INSERT INTO bases SELECT * FROM unnest($1::text[], $2::bigint[], $3::json[])
  ON CONFLICT (root) DO UPDATE SET seq = excluded.seq, document = excluded.document`;

const deleteEventsSql = `
  WITH stops AS (DELETE FROM shadow_stops WHERE id = ANY($1)) DELETE FROM ledger WHERE id = ANY($1)`;

const newReferencesSql = `
  SELECT FROM unnest($1::text[], $2::bigint[]) AS surveyed (root, seq), LATERAL (
    SELECT FROM ledger WHERE root = surveyed.root AND seq > surveyed.seq AND about = ANY($3) LIMIT 1
  ) later`;

/**
 * Moves events older than `before` to files, unless verification fails. Returns `busy` if another
 * replica is archiving.
 */
export async function archiveLedger(
  databaseUrl: string,
  store: CheckpointStore,
  { before, directory, dryRun }: ArchiveOptions,
): Promise<ArchiveResult | 'busy'> {
  await using client = await connectReader(databaseUrl);
  // The lock is released with the connection, which is also the only one that deletes.
  const lock = await client.query(tryLockSql);
  if (lock.rowCount === 0) return 'busy';
  const savedCheckpoint = store.loadCheckpoint();
  await client.query(beginSnapshotSql);
  const { report, segments } = await planArchive(client, store, savedCheckpoint, before);
  await client.query('COMMIT');
  const nonEmpty = report.whole ? segments.filter(({ events }) => events > 0) : [];
  const result = {
    chains: new Set(nonEmpty.map(({ root }) => root)).size,
    events: nonEmpty.reduce((sum, { events }) => sum + events, 0),
    ...{ rows_removed: 0, files: 0, faults: report.faults },
  };
  if (dryRun || !report.whole) return result;
  await refreshAgentScopes(
    async (sql, values) => (await client.query<{ last: string }>(sql, values)).rows,
  );
  for (const batch of groupIntoBatches(segments)) {
    result.rows_removed += await archiveBatch(client, batch, store, directory);
    if (batch.some(({ events }) => events > 0)) result.files += 1;
  }
  return result;
}

/** Only a chain's last segment can be partial, so no batch has two segments of one chain. */
function* groupIntoBatches(segments: ArchiveSegment[]): Generator<ArchiveSegment[]> {
  let [first, events, characters] = [0, 0, 0];
  for (const [index, segment] of segments.entries()) {
    // An empty segment still has retained rows to read.
    events += segment.events + 1;
    characters += segment.characters;
    if (!isBatchFull({ events, characters }) && index < segments.length - 1) continue;
    yield segments.slice(first, index + 1);
    [first, events, characters] = [index + 1, 0, 0];
  }
}

async function archiveBatch(
  client: pg.Client,
  segments: ArchiveSegment[],
  { key, formerKeys }: CheckpointStore,
  directory: string,
): Promise<number> {
  const roots = segments.map(({ root }) => root);
  for (let attempt = 0; attempt < attemptsMax; attempt += 1) {
    await client.query(beginSnapshotSql);
    const policies = await readPolicies(client);
    const bases = await readArchiveSnapshots(client, roots);
    const policyDigests = new Set(policies.map(({ policy }) => policy.digest));
    const inputs = { policyDigests, keys: [key.publicKey, ...formerKeys] };
    const changes: SegmentChanges[] = [];
    for (const segment of segments) {
      const base = bases.get(segment.root);
      const change = await prepareSegmentChanges(client, segment, base, inputs, key);
      if (change.entries.length + change.removed.length > 0) changes.push(change);
    }
    const versions = await client.query<ChainVersion>(selectVersionsSql, [roots]);
    await client.query('COMMIT');

    const entries = changes.flatMap((change) => change.entries);
    const header = { public_key: key.publicKey, former_keys: formerKeys, archive: true as const };
    const exportHeader = { ...header, kept: null, copy: null, newest: null };
    const file =
      entries.length > 0 &&
      (await writeArchive(directory, generateSignedLines(exportHeader, [policies, entries], key)));
    if (await commitChanges(client, changes, versions.rows)) {
      return changes.reduce((sum, { removed }) => sum + removed.length, 0);
    }
    if (file) await rm(file);
  }
  throw new Error(`archiving conflicted with concurrent writes ${attemptsMax} times; try again`);
}

interface ChainVersion {
  id: string;
  version: number;
}

const selectVersionsSql = 'SELECT id, version FROM agents WHERE id = ANY($1) ORDER BY id';

/** Rolls back and returns false if an event newer than `versions` references a removed row. */
async function commitChanges(
  client: pg.Client,
  changes: SegmentChanges[],
  versions: ChainVersion[],
): Promise<boolean> {
  const bases = changes.map(({ base }) => base);
  const removed = changes.flatMap((change) => change.removed);
  const roots = versions.map(({ id }) => id);
  await client.query(beginArchiveSql);
  try {
    const columns = [bases.map(({ id }) => id), bases.map(({ version }) => version)];
    await client.query(upsertSnapshotsSql, [...columns, bases.map((base) => JSON.stringify(base))]);
    await client.query(deleteEventsSql, [removed]);
    // Blocks these agents' decisions only from here to the commit.
    await client.query(`${selectVersionsSql} FOR SHARE`, [roots]);
    const seqs = versions.map(({ version }) => version);
    const { rowCount } = await client.query(newReferencesSql, [roots, seqs, removed]);
    await client.query(rowCount === 0 ? 'COMMIT' : 'ROLLBACK');
    return rowCount === 0;
  } catch (error) {
    if (!(error instanceof pg.DatabaseError) || error.code !== lockNotAvailable) throw error;
    await client.query('ROLLBACK');
    return false;
  }
}
