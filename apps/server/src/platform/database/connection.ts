import type { ClientBase, Pool, PoolConfig } from 'pg';
import { createPreparedPool } from '#ledger';
import { createThrottledWarning, type Warn } from '../log.js';
import type { Runtime } from '../runtime.js';

// `statement_timeout` is below `query_timeout`, so that no abandoned statement holds a connection.
const serverTimeouts = ['statement_timeout = 4500', 'idle_in_transaction_session_timeout = 30000'];

/**
 * Timeouts make a hung database fail like an unreachable one. `settings` are sent with SET, because
 * `options` in the URL would override the driver's.
 */
export const createPoolConfig = (databaseUrl: string, ...settings: string[]): PoolConfig => ({
  connectionString: databaseUrl,
  application_name: 'standing',
  connectionTimeoutMillis: 2_000,
  query_timeout: 5_000,
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
  // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it
  onConnect: (client) => configureSession(client, [...serverTimeouts, ...settings]),
});

async function configureSession(client: ClientBase, settings: string[]): Promise<void> {
  // An `error` event with no listener crashes the process. The query still rejects.
  client.on('error', () => undefined);
  await client.query(settings.map((setting) => `SET ${setting}`).join(';'));
}

/**
 * For TypeORM and BullMQ pools. Only a pipelined connection is closed on a query timeout; any other
 * would be reused while dead or inside an open transaction.
 */
export const createSharedPoolConfig = (databaseUrl: string, ...settings: string[]): PoolConfig => ({
  ...createPoolConfig(databaseUrl, ...settings),
  pipeline: true,
});

/** Silent during shutdown: a pool ends before its sockets close, and the database stops next. */
export function createDisconnectWarning(runtime: Runtime): Warn {
  const warn = createThrottledWarning(runtime.log, 'lost a database connection');
  return (error) => {
    if (!runtime.isStopping) warn(error);
  };
}

export const createDedicatedPool = (runtime: Runtime): Pool =>
  createPreparedPool(createPoolConfig(runtime.databaseUrl), createDisconnectWarning(runtime));
