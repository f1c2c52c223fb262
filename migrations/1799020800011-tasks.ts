import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Tasks1799020800011 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- A task's newest row is in force. The older ones say who had set what.
      CREATE TABLE task_policies (
        id bigint GENERATED ALWAYS AS IDENTITY,
        task text NOT NULL,
        document json NOT NULL,
        registered_by json NOT NULL,
        registered_at timestamptz NOT NULL DEFAULT now(),
        PRIMARY KEY (task, id)
      );
      CREATE TABLE task_retries (
        key text PRIMARY KEY,
        request_digest text NOT NULL,
        rules_digest text,
        reply json,
        created_at timestamptz NOT NULL DEFAULT now()
      );
      CREATE INDEX ON task_retries (created_at);
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete data.'));
  }
}
