import { Injectable } from '@nestjs/common';
import { DataSource } from 'typeorm';
import { parseJson } from '#common/json';
import type { TaskDecision, TaskPolicy } from '#contract';
import type { Actor, IdempotencyRecord } from '#kernel';
import { writeInChunks } from '../../platform/database/chunks.js';

interface RetryRow {
  request_digest: string;
  rules_digest: string | null;
  reply: TaskDecision | null;
}

const latestPolicySql = `SELECT document::text FROM task_policies WHERE task = $1 ORDER BY id DESC LIMIT 1`;
const latestPoliciesSql = `SELECT DISTINCT ON (task) document::text FROM task_policies ORDER BY task, id DESC`;
const insertPolicySql = `INSERT INTO task_policies (task, document, registered_by) VALUES ($1, $2, $3)`;

// The no-op update makes a concurrent insert wait for the existing row, and return it.
const claimSql = `
  INSERT INTO task_retries (key, request_digest) VALUES ($1, $2)
  ON CONFLICT (key) DO UPDATE SET key = excluded.key
  RETURNING request_digest, rules_digest, reply`;
const saveReplySql = `UPDATE task_retries SET rules_digest = $2, reply = $3 WHERE key = $1`;
const expiredRetries = { table: 'task_retries', where: `created_at < now() - interval '1 day'` };

@Injectable()
export class TasksRepository {
  constructor(private readonly database: DataSource) {}

  async findPolicy(task: string): Promise<TaskPolicy | undefined> {
    const [row] = await this.database.query<{ document: string }[]>(latestPolicySql, [task]);
    return row && (parseJson(row.document) as TaskPolicy);
  }

  async listPolicies(): Promise<TaskPolicy[]> {
    const rows = await this.database.query<{ document: string }[]>(latestPoliciesSql);
    return rows.map(({ document }) => parseJson(document) as TaskPolicy);
  }

  async insertPolicy(policy: TaskPolicy, by: Actor): Promise<void> {
    const values = [policy.task, JSON.stringify(policy), JSON.stringify(by)];
    await this.database.query(insertPolicySql, values);
  }

  /** Returns the row of the first request with this idempotency key, inserting it if there is none. */
  async claimRetryKey({ key, digest }: IdempotencyRecord): Promise<RetryRow> {
    return (await this.database.query<RetryRow[]>(claimSql, [key, digest]))[0]!;
  }

  async saveReply(key: string, rulesDigest: string, reply: TaskDecision): Promise<void> {
    await this.database.query(saveReplySql, [key, rulesDigest, JSON.stringify(reply)]);
  }

  async deleteExpiredRetries(): Promise<void> {
    await writeInChunks(this.database, expiredRetries);
  }
}
