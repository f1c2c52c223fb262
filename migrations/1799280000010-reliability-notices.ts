import type { MigrationInterface, QueryRunner } from 'typeorm';

const recreateIndexSql = (types: string): string => `
  DROP INDEX notices_unsent;
  CREATE INDEX notices_unsent ON notices (send_at, seq)
    WHERE send_at IS NOT NULL AND type IN (${types});`;

export class ReliabilityNotices1799280000010 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(recreateIndexSql(`'suspended', 'review_waiting', 'reliability_changed'`));
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(recreateIndexSql(`'suspended', 'review_waiting'`));
  }
}
