import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Notices1799020800000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- When the webhook next tries a notice; null once it is sent or left out.
      ALTER TABLE notices ADD send_at bigint DEFAULT 0, ADD attempts integer NOT NULL DEFAULT 0;
      CREATE INDEX notices_unsent ON notices (send_at, seq)
        WHERE send_at IS NOT NULL AND type IN ('suspended', 'review_waiting');
      CREATE INDEX notices_by_age ON notices (at);

      -- One row. Null while the webhook is on.
      CREATE TABLE webhook (off_since bigint);
      INSERT INTO webhook VALUES (0);
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete data.'));
  }
}
