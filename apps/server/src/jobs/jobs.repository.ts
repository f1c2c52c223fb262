import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { AgentEntity } from '../ledger/entities.js';

const dueAgentsSql = 'SELECT * FROM agents WHERE due_at <= $1 ORDER BY due_at LIMIT 500';
const dueHoldsSql = `
  SELECT root, about FROM holds WHERE expires_at < $1 AND ($2::text IS NULL OR root = $2)
  ORDER BY expires_at LIMIT 500`;

/** The work that is due now, oldest first. The ledger commit maintains both tables. */
@Injectable()
export class JobsRepository {
  constructor(private readonly database: DataSource) {}

  findDueAgents(): Promise<AgentEntity[]> {
    return this.database.query(dueAgentsSql, [Date.now()]);
  }

  /** The chains whose last event is later than `time`. No index serves it. */
  async findRootsAfter(time: number): Promise<string[]> {
    const sql = 'SELECT id FROM agents WHERE at > $1';
    return (await this.database.query<{ id: string }[]>(sql, [time])).map(({ id }) => id);
  }

  findDueHolds(root?: string): Promise<{ root: string; about: string }[]> {
    return this.database.query(dueHoldsSql, [Date.now(), root]);
  }
}
