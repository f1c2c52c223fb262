import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';

/** `minute` is in minutes since the Unix epoch. */
export interface Count {
  minute: number;
  name: string;
  amount: number;
}

/** Each count goes into a minute row and an hour row. A row is retained for this many periods. */
const retainedPeriods = 170;

// Rows are upserted in key order, so that replicas cannot deadlock.
const addCountsSql = `
  WITH swept AS (
    DELETE FROM decision_counts WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM decision_counts, unnest('{1,60}'::int[]) AS length
      WHERE minutes = length AND first_minute < $2 - length * ${retainedPeriods}
      FOR UPDATE OF decision_counts SKIP LOCKED
    ))
  )
  INSERT INTO decision_counts AS stored
  SELECT length, minute - minute % length, name, sum(amount)
  FROM json_to_recordset($1) AS counts (minute int, name text, amount bigint),
    unnest('{1,60}'::int[]) AS length
  GROUP BY 1, 2, 3 ORDER BY 1, 2, 3
  ON CONFLICT ON CONSTRAINT decision_counts_pkey
  DO UPDATE SET amount = stored.amount + excluded.amount`;

const readCountsSql = `
  SELECT first_minute - first_minute % $2 AS minute, name, sum(amount)::bigint AS amount
  FROM decision_counts WHERE minutes = least($2, 60) AND first_minute >= $1 GROUP BY 1, 2`;

@Injectable()
export class StatsRepository {
  constructor(private readonly database: DataSource) {}

  async addCounts(counts: Count[]): Promise<void> {
    const oldest = Math.min(...counts.map(({ minute }) => minute));
    await this.database.query(addCountsSql, [JSON.stringify(counts), oldest]);
  }

  /** `stepMinutes` is 1 or a multiple of 60. */
  readCounts(firstMinute: number, stepMinutes: number): Promise<Count[]> {
    return this.database.query(readCountsSql, [firstMinute, stepMinutes]);
  }
}
