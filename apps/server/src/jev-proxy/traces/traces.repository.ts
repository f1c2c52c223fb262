import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { TracesQuery } from '#contract';
import type { Caller } from '../../auth/caller.js';
import { matchScopesSql } from '../../platform/database/sql-conditions.js';
import type { LabelEvent, TraceEvent } from './trace.js';
import { previewLength, type StoredEvent } from './traces.responses.js';

/** A SQL condition whose $1 and $2 come from `toReaderValues`. */
export const isReadableSql = (keyColumn: string): string =>
  `($1::text IS NULL OR ${keyColumn} = $1) AND ${matchScopesSql('scope', '$2')}`;

/** Reviewers and admins read every trace in their scopes; other roles read only their own. */
export const toReaderValues = ({ id, role, scopes }: Caller): unknown[] =>
  role === 'admin' || role === 'reviewer' ? [null, scopes] : [id, null];

const readableTracesSql = `type = 'note' AND about IS NULL AND ${isReadableSql('session_id')}`;

// A JSON escape has at most 6 characters.
const pageSql = `
  SELECT body, left(text, ${previewLength * 6 + 20}) AS text, (
    SELECT text FROM ledger WHERE type = 'note' AND about = trace.id ORDER BY seq DESC LIMIT 1
  ) AS label
  FROM ledger trace WHERE ${readableTracesSql} AND ($3::uuid IS NULL OR id < $3)
  ORDER BY id DESC LIMIT $4`;

const byIdSql = `SELECT body, text FROM ledger WHERE ${readableTracesSql} AND id = $3`;

const labelsSql = `
  SELECT body, text FROM ledger WHERE type = 'note' AND about = $1 ORDER BY seq DESC LIMIT 100`;

@Injectable()
export class TracesRepository {
  constructor(private readonly database: DataSource) {}

  listTraces(
    caller: Caller,
    { cursor, limit }: TracesQuery,
  ): Promise<(StoredEvent<TraceEvent> & { label: string | null })[]> {
    return this.database.query(pageSql, [...toReaderValues(caller), cursor, limit]);
  }

  async findTrace(caller: Caller, id: string): Promise<StoredEvent<TraceEvent> | undefined> {
    const values = [...toReaderValues(caller), id];
    return (await this.database.query<StoredEvent<TraceEvent>[]>(byIdSql, values))[0];
  }

  /** Oldest first. */
  async listLabels(id: string): Promise<StoredEvent<LabelEvent>[]> {
    return (await this.database.query<StoredEvent<LabelEvent>[]>(labelsSql, [id])).reverse();
  }
}
