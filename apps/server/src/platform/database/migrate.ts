import { Socket } from 'node:net';
import {
  assertSchemaCompatibility,
  LATEST_SCHEMA_VERSION,
  type PgQueryable,
  runMigrations,
  SchemaMigrationRequiredError,
} from 'bullmq';
import pg from 'pg';
import { DataSource } from 'typeorm';
import { migrations } from '#migrations';
import { createPoolConfig } from './connection.js';
import { throwStartupError } from './outage.js';
import { checkDatabase } from './preflight.js';

const migrationLock = 0x5354414e44; // "STAND"

interface MigrationOptions {
  /** Whether to migrate BullMQ's tables too. */
  hasJobs: boolean;
  stopping?: AbortSignal;
}

/** Applies pending migrations. Takes no lock if there are none. */
export async function migrateDatabase(url: string, options: MigrationOptions): Promise<void> {
  const connection = { ...createPoolConfig(url), connectionTimeoutMillis: 10_000 };
  await checkDatabase(connection);
  const pool = new pg.Pool(connection).on('error', () => undefined);
  try {
    if (await isUpToDate(pool, options).catch(throwStartupError)) return;
    await applyMigrations(connection, options).catch(throwStartupError);
    // Throws if a newer release migrated first.
    await isUpToDate(pool, options).catch(throwStartupError);
  } finally {
    await pool.end();
  }
}

async function isUpToDate(pool: pg.Pool, { hasJobs }: MigrationOptions): Promise<boolean> {
  try {
    const { length } = (await pool.query('SELECT FROM standing_migrations')).rows;
    if (length > migrations.length) {
      throw new Error('A newer release of Standing has used this database. Upgrade this one.');
    }
    if (length < migrations.length) return false;
    return !hasJobs || (await assertSchemaCompatibility(pool)) >= LATEST_SCHEMA_VERSION;
  } catch (error) {
    // A table is missing, or is locked by another replica's migration.
    if (error instanceof pg.DatabaseError || error instanceof SchemaMigrationRequiredError)
      return false;
    throw error;
  }
}

/** An advisory lock serializes replicas. There is no timeout; only `stopping` aborts a migration. */
async function applyMigrations(config: pg.PoolConfig, options: MigrationOptions): Promise<void> {
  const { hasJobs, stopping } = options;
  stopping?.throwIfAborted();
  const source = new DataSource({
    type: 'postgres',
    extra: {
      ...config,
      query_timeout: undefined,
      onConnect: undefined,
      stream: () => new Socket({ signal: stopping }),
    },
    migrations,
    migrationsTableName: 'standing_migrations',
  });
  await source.initialize();
  try {
    // The lock is held until `source.destroy()`.
    const lockClient = (await source.createQueryRunner().connect()) as PgQueryable;
    await lockClient.query('SELECT pg_advisory_lock($1)', [migrationLock]);
    await source.runMigrations({ transaction: 'all' });
    if (hasJobs) await runMigrations(lockClient);
  } finally {
    await source.destroy();
  }
}
