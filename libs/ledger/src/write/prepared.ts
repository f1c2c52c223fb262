import pg from 'pg';

export interface PreparedStatement {
  name: string;
  text: string;
  values: unknown[];
}

/** A dedicated connection for latency-critical statements, which slow reads cannot block. */
export const createPreparedPool = (
  config: pg.PoolConfig,
  onError: (error: Error) => void,
): pg.Pool =>
  new pg.Pool({
    ...config,
    max: 1,
    idleTimeoutMillis: 0,
    // Planned once, and by index even if the tables are still small.
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it
    onConnect: async (client) => {
      await Promise.resolve(config.onConnect?.(client));
      await client.query(
        'SET enable_seqscan = off; SET jit = off; SET plan_cache_mode = force_generic_plan',
      );
    },
  }).on('error', onError);

/** Empties `values`: the driver's timeout would retain them and the rows until a major GC. */
export async function runPrepared<Row extends object>(
  pool: pg.Pool,
  statement: PreparedStatement,
): Promise<Row[]> {
  const { rows } = await pool.query<Row>(statement);
  statement.values.length = 0;
  return rows.splice(0);
}
