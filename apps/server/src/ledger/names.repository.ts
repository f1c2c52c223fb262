import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { getRootAgentId } from '#kernel';
import { refreshAgentScopes } from '#ledger';
import { matchAgentSql } from '../platform/database/sql-conditions.js';

const agentCallSql = `
  SELECT FROM ledger WHERE root = $1 AND type = 'decision' AND ${matchAgentSql('agent_id', '$2')} LIMIT 1`;
const scopeCallSql = `SELECT FROM agent_scopes WHERE $1 = ANY(called_in) LIMIT 1`;

/** Looks up the agent ids and scopes that calls have used. */
@Injectable()
export class NamesRepository {
  constructor(private readonly database: DataSource) {}

  async hasCallByAgent(agentId: string): Promise<boolean> {
    const values = [getRootAgentId(agentId), agentId];
    return (await this.database.query<object[]>(agentCallSql, values)).length > 0;
  }

  async hasCallInScope(scope: string): Promise<boolean> {
    await refreshAgentScopes((sql, values) => this.database.query(sql, values));
    return (await this.database.query<object[]>(scopeCallSql, [scope])).length > 0;
  }
}
