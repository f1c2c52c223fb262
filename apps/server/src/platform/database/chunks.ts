import type { DataSource } from 'typeorm';

const rowsPerChunk = 20_000;

interface ChunkedWrite {
  table: string;
  /** Omit to delete the rows. Updated rows must no longer match `where`. */
  set?: string;
  where: string;
  values?: unknown[];
}

/** Updates or deletes `rowsPerChunk` rows per statement, to stay within `statement_timeout`. */
export async function writeInChunks(database: DataSource, write: ChunkedWrite): Promise<void> {
  const { table, set, where, values } = write;
  const sql = `${set ? `UPDATE ${table} SET ${set}` : `DELETE FROM ${table}`}
    WHERE ctid = ANY(ARRAY(SELECT ctid FROM ${table} WHERE ${where} LIMIT ${rowsPerChunk}))`;
  while ((await database.query<[unknown, number]>(sql, values))[1] > 0);
}
