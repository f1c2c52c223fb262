import pg from 'pg';
import type { LedgerRow } from '../chain.js';

const batchRows = 500;
const inlineTextBytes = 8_192;

/** A connection inside one repeatable-read transaction. */
export type Snapshot = pg.Client;

/** Opens a dedicated connection with no query timeout. Disposing ends it. */
export async function connectReader(databaseUrl: string): Promise<pg.Client & AsyncDisposable> {
  const client = new pg.Client({
    connectionString: databaseUrl,
    application_name: 'standing-reader',
    connectionTimeoutMillis: 5_000,
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
  });
  client.setTypeParser(pg.types.builtins.INT8, Number);
  // A lost connection also fails the query that needs it.
  await client.on('error', () => undefined).connect();
  return Object.assign(client, { [Symbol.asyncDispose]: () => client.end() });
}

/** Index scans avoid sorting the ledger. The idle timeout disconnects a stalled reader. */
export const beginSnapshotSql = `BEGIN ISOLATION LEVEL REPEATABLE READ;
  SET LOCAL enable_sort = off; SET LOCAL jit = off;
  SET LOCAL idle_in_transaction_session_timeout = '10min'`;

/** Runs `callback` in a repeatable-read transaction. */
export async function withSnapshot<Result>(
  databaseUrl: string,
  callback: (snapshot: Snapshot) => Promise<Result>,
): Promise<Result> {
  await using client = await connectReader(databaseUrl);
  await client.query(beginSnapshotSql);
  return await callback(client);
}

/** `withSnapshot` for a stream. The transaction ends when the consumer stops. */
export async function* streamSnapshot<Item>(
  databaseUrl: string,
  callback: (snapshot: Snapshot) => AsyncIterable<Item>,
): AsyncGenerator<Item> {
  await using client = await connectReader(databaseUrl);
  await client.query(beginSnapshotSql);
  yield* callback(client);
}

let cursorCount = 0;

/** Yields the rows of `sql` in batches, and prefetches the next batch. */
export async function* readBatches<Row extends object>(
  snapshot: Snapshot,
  sql: string,
  values: unknown[] = [],
): AsyncGenerator<Row[]> {
  const cursor = `batches_${++cursorCount}`;
  await snapshot.query(`DECLARE ${cursor} NO SCROLL CURSOR FOR ${sql}`, values);
  const fetchBatch = (): Promise<pg.QueryResult<Row>> => {
    const fetched = snapshot.query<Row>(`FETCH ${batchRows} FROM ${cursor}`);
    // A caller that stops early never awaits it.
    fetched.catch(() => undefined);
    return fetched;
  };
  for (let next = fetchBatch(); ;) {
    const { rows } = await next;
    if (rows.length === 0) return;
    next = fetchBatch();
    yield rows;
  }
}

type Column = Exclude<keyof LedgerRow, 'root' | 'seq'>;

const expressions: Partial<Record<Column, string>> = {
  body: 'body::text',
  text: `CASE WHEN octet_length(text) > ${inlineTextBytes} THEN '' ELSE text END AS text`,
};

/**
 * The ledger in chain order (by root, then `seq`), in batches and in constant memory. Each row has
 * `root`, `seq` and the chosen columns; `body` is JSON text. `root` narrows it to one chain,
 * and `through` to its events up to that `seq`.
 */
export async function* readLedger<Selected extends Column>(
  snapshot: Snapshot,
  columns: readonly Selected[],
  { root, through }: { root?: string; through?: number } = {},
): AsyncGenerator<Pick<LedgerRow, Selected | 'root' | 'seq'>[]> {
  const selected = ['root', 'seq', ...columns.map((column) => expressions[column] ?? column)];
  const batches = readBatches<LedgerRow>(
    snapshot,
    `SELECT ${selected.join()} FROM ledger
     WHERE ($1::text IS NULL OR root = $1) AND ($2::bigint IS NULL OR seq <= $2) ORDER BY root, seq`,
    [root, through],
  );
  for await (const rows of batches) {
    let startIndex = 0;
    // A payload over `inlineTextBytes` was selected as '', and is fetched separately.
    for (const [index, row] of rows.entries()) {
      if (row.text !== '') continue;
      const sql = 'SELECT text FROM ledger WHERE root = $1 AND seq = $2';
      const payload = await snapshot.query<Pick<LedgerRow, 'text'>>(sql, [row.root, row.seq]);
      yield [...rows.slice(startIndex, index), { ...row, ...payload.rows[0] }];
      startIndex = index + 1;
    }
    if (startIndex < rows.length) yield rows.slice(startIndex);
  }
}
