import { Injectable, type OnModuleInit } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { Page, ReviewsQuery } from '#contract';
import { JobsService } from '../jobs/jobs.service.js';
import { matchAgentSql, matchScopesSql } from '../platform/database/sql-conditions.js';
import { toPage } from '../platform/http/pagination.js';

const sweepIntervalMs = 10_000;

const waitingSql = `reviews WHERE (expires_at IS NULL OR expires_at > $1)`;

const matchingSql = `${waitingSql}
  AND ${matchScopesSql('scope', '$2')}
  AND ($3::text IS NULL OR scope = $3)
  AND ${matchAgentSql('agent_id', '$4')}
  AND ($5::text IS NULL OR (expires_at IS NULL) = ($5 = 'breach'))`;

const countSql = `SELECT count(*)::integer AS total FROM ${matchingSql}`;

// SKIP LOCKED prevents a deadlock with a ledger commit.
const sweepSql = `
  DELETE FROM reviews WHERE id IN (
    SELECT id FROM reviews WHERE expires_at <= $1 LIMIT 100000 FOR UPDATE SKIP LOCKED)`;

/** The ids of the cases awaiting review. The ledger commit inserts and deletes the rows. */
@Injectable()
export class ReviewQueueRepository implements OnModuleInit {
  constructor(
    private readonly database: DataSource,
    private readonly jobs: JobsService,
  ) {}

  onModuleInit(): void {
    this.jobs.schedulePeriodic('sweep-reviews', sweepIntervalMs, () =>
      this.database.query(sweepSql, [Date.now()]),
    );
  }

  async listWaiting(
    query: ReviewsQuery,
    scopes: string[] | null,
  ): Promise<Page<string> & { total: number }> {
    const { scope, agent_id, kind, order, cursor, limit } = query;
    const filters = [Date.now(), scopes, scope, agent_id, kind];
    const pageSql = `SELECT id FROM ${matchingSql}
      AND ($6::uuid IS NULL OR id ${order === 'asc' ? '>' : '<'} $6) ORDER BY id ${order} LIMIT $7`;
    const [rows, [{ total }]] = await Promise.all([
      this.database.query<{ id: string }[]>(pageSql, [...filters, cursor, limit + 1]),
      this.database.query<[{ total: number }]>(countSql, filters),
    ]);
    return { ...toPage(rows, limit, ({ id }) => id), total };
  }

  async filterWaiting(ids: string[]): Promise<Set<string>> {
    const sql = `SELECT id FROM ${waitingSql} AND id = ANY($2)`;
    const rows = await this.database.query<{ id: string }[]>(sql, [Date.now(), ids]);
    return new Set(rows.map(({ id }) => id));
  }
}
