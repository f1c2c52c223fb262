import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Console1799020800020 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE console_passes (
        hash text PRIMARY KEY,
        kind text NOT NULL CHECK (kind IN ('link', 'session')),
        key_hash text NOT NULL,
        expires_at timestamptz NOT NULL
      );

      CREATE TABLE decision_counts (
        minutes integer,
        first_minute integer,
        name text,
        amount bigint NOT NULL,
        PRIMARY KEY (minutes, first_minute, name)
      );
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete data.'));
  }
}
