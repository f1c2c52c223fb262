import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { ShadowStop, ShadowStopsQuery, ShadowSummary } from '#contract';
import { getRootAgentId } from '#kernel';
import type { Caller } from '../auth/caller.js';
import { matchAgentSql, matchScopesSql } from '../platform/database/sql-conditions.js';

export interface StopRow extends Omit<ShadowStop, 'decision_id' | 'at' | 'input'> {
  id: string;
  at: number;
  text: string | null;
}

/** Restricts rows to a key: $1 is its root agent id, $2 its agent id and $3 its scopes. */
const isVisibleSql = `
  ($1::text IS NULL OR root = $1) AND ${matchAgentSql('agent_id', '$2')}
  AND ${matchScopesSql('scope', '$3')}`;

const countsSql = `
  SELECT verdict AS decision, reason, sum(calls)::bigint AS calls FROM shadow_counts
  WHERE ${isVisibleSql} AND day >= $4 GROUP BY 1, 2 ORDER BY 3 DESC, 2`;

const stopsSql = `
  SELECT id, stop.at, stop.agent_id, stop.scope, verdict AS decision, reason, body,
    CASE WHEN octet_length(text) <= 4096 THEN text END AS text
  FROM (
    SELECT * FROM shadow_stops
    WHERE ${isVisibleSql} AND ($4::text IS NULL OR scope = $4) AND ($5::uuid IS NULL OR id < $5)
    ORDER BY id DESC LIMIT $6
  ) stop JOIN ledger USING (id) ORDER BY id DESC`;

const toVisibilityValues = (agentId: string | null, scopes: string[] | null): unknown[] => [
  agentId && getRootAgentId(agentId),
  agentId,
  scopes,
];

@Injectable()
export class ShadowRepository {
  constructor(private readonly database: DataSource) {}

  countStops({ agent_id, scopes }: Caller, firstDay: number): Promise<ShadowSummary['stopped']> {
    return this.database.query(countsSql, [...toVisibilityValues(agent_id, scopes), firstDay]);
  }

  /** Newest first. */
  async listStops(caller: Caller, query: ShadowStopsQuery): Promise<StopRow[]> {
    const { agent_id, scope, cursor, limit } = query;
    const visibility = toVisibilityValues(caller.agent_id ?? agent_id ?? null, caller.scopes);
    const values = [...visibility, scope, cursor, limit];
    const rows = await this.database.query<(StopRow & { body: { tool: string } })[]>(
      stopsSql,
      values,
    );
    return rows.map(({ body, ...row }) => ({ ...row, tool: body.tool }));
  }
}
