import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { PastEvents } from '#engine';
import type { LedgerEvent } from '#kernel';
import type { BackfillRange, StoredEvent } from '#rules';
import { matchScopesSql } from '../platform/database/sql-conditions.js';

const pageSize = 5_000;

// Each page reads a fixed number of rows, however few match, to stay within `statement_timeout`.
const pageSql = `
  SELECT seq, (body->>'at')::float8 AS at,
    CASE WHEN is_needed THEN body END AS body, CASE WHEN is_needed THEN text END AS text
  FROM (SELECT * FROM ledger WHERE root = $1 AND seq < $2 ORDER BY seq DESC LIMIT ${pageSize}) page,
  LATERAL (
    SELECT (body->>'regime')::bigint < $3 AND (
      type IN ('outcome', 'review', 'evidence', 'override') OR type = 'decision' AND ${matchScopesSql("body->>'tool'", '$4')}
    ) AS is_needed OFFSET 0
  ) filter
  ORDER BY seq DESC`;

const startTimeSql = `SELECT (body->>'at')::float8 AS at FROM ledger WHERE root = $1 ORDER BY seq LIMIT 1`;

interface PageRow {
  seq: string;
  at: number;
  body: LedgerEvent | null;
  text: string | null;
}

/** Reads the calls that fill a new history window. */
@Injectable()
export class PastEventsRepository implements PastEvents {
  constructor(private readonly database: DataSource) {}

  async loadStartTime(root: string): Promise<number | undefined> {
    const [first] = await this.database.query<{ at: number }[]>(startTimeSql, [root]);
    return first?.at;
  }

  async loadEvents(
    root: string,
    { fromTime, beforeVersion, tools }: BackfillRange,
  ): Promise<StoredEvent[]> {
    const events: StoredEvent[] = [];
    let beforeSeq = String(Number.MAX_SAFE_INTEGER);
    for (;;) {
      const rows = await this.database.query<PageRow[]>(pageSql, [
        root,
        beforeSeq,
        beforeVersion,
        tools,
      ]);
      for (const { at, body, text } of rows)
        if (body && at >= fromTime) events.push({ event: body, payload: text ?? undefined });
      const oldest = rows[pageSize - 1];
      if (!oldest || oldest.at < fromTime) return events.reverse();
      beforeSeq = oldest.seq;
    }
  }
}
