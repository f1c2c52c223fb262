import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import type { AgentsQuery, Status, SubAgentsQuery } from '#contract';
import { getRootAgentId, systemChainId } from '#kernel';
import { refreshAgentScopes } from '#ledger';
import type { Caller } from '../auth/caller.js';
import { AgentEntity } from '../ledger/entities.js';
import { matchScopesSql } from '../platform/database/sql-conditions.js';

/** Whether the agent has an event in one of `scopes`. True if `scopes` is null. */
const isSeenInSql = (scopes: string): string => `(${scopes}::text[] IS NULL OR EXISTS (
  SELECT FROM agent_scopes, unnest(scopes) scope WHERE root = id AND ${matchScopesSql('scope', scopes)}))`;

const isSuspendedInSql = (scopes: string): string => `
  (suspended AND (${scopes}::text[] IS NULL OR EXISTS (
  SELECT FROM json_array_elements(facts->'breaches') breach
  WHERE ${matchScopesSql("(breach->>'scope')", scopes)})))`;

const countsSql = `
  SELECT count(*) AS total, count(*) FILTER (WHERE ${isSuspendedInSql('$2')}) AS suspended,
    count(*) FILTER (WHERE trust = 'revoked') AS revoked
  FROM agents WHERE NOT starts_with(id, $1) AND ${isSeenInSql('$2')} AND ($3::text IS NULL OR id = $3)`;

const rootsSql = `
  SELECT * FROM agents
  WHERE id > $1 AND NOT starts_with(id, $2) AND starts_with(id, $3) AND strpos(lower(id), lower($4 COLLATE "C")) > 0
    AND ($5::text IS NULL OR trust = $5) AND ($6::boolean IS NULL OR ${isSuspendedInSql('$8')} = $6)
    AND ${isSeenInSql('$8')}
  ORDER BY id LIMIT $7`;

// A loose index scan, which reads one row per sub-agent. Every id under "a/" sorts before "a0".
const subAgentsSql = `
  WITH RECURSIVE found AS (
    SELECT greatest($1 || '/', $2 COLLATE "C") AS id, NULL::bigint AS at
    UNION ALL
    SELECT following.* FROM found, LATERAL (
      SELECT agent_id, (body->>'at')::bigint FROM ledger
      WHERE agent_id <> root AND agent_id > found.id AND agent_id < $1 || '0'
        AND ${matchScopesSql('scope', '$3')}
      ORDER BY agent_id, seq DESC LIMIT 1
    ) following
  )
  SELECT id, at FROM found WHERE at IS NOT NULL LIMIT $4`;

const calledScopesSql = `
  SELECT root, scope FROM agent_scopes, unnest(called_in) scope
  WHERE root = ANY($1) ORDER BY root, scope COLLATE "C"`;

/** Lists are in id order, and have up to `limit + 1` rows. */
@Injectable()
export class AgentsRepository {
  constructor(private readonly database: DataSource) {}

  findAgent(id: string): Promise<AgentEntity | null> {
    return this.database.manager.findOneBy(AgentEntity, { id });
  }

  async countAgents({ scopes, agent_id }: Caller): Promise<Status['agents']> {
    if (scopes) await this.updateScopeIndex();
    const values = [systemChainId, scopes, agent_id && getRootAgentId(agent_id)];
    return (await this.database.query<[Status['agents']]>(countsSql, values))[0];
  }

  async listRootAgents(
    query: AgentsQuery & { prefix?: string },
    scopes: string[] | null,
  ): Promise<AgentEntity[]> {
    if (scopes) await this.updateScopeIndex();
    const { cursor = '', prefix = '', search = '', trust, suspended, limit } = query;
    const values = [cursor, systemChainId, prefix, search, trust, suspended, limit + 1, scopes];
    return this.database.query(rootsSql, values);
  }

  listSubAgents(
    path: string,
    { cursor = '', limit }: SubAgentsQuery,
    scopes: string[] | null,
  ): Promise<{ id: string; at: number }[]> {
    return this.database.query(subAgentsSql, [path, cursor, scopes, limit + 1]);
  }

  async listCalledScopes(rootIds: string[]): Promise<{ root: string; scope: string }[]> {
    await this.updateScopeIndex();
    return this.database.query(calledScopesSql, [rootIds]);
  }

  private updateScopeIndex(): Promise<void> {
    return refreshAgentScopes((sql, values) => this.database.query(sql, values));
  }
}
