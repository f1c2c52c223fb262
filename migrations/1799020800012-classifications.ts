import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Classifications1799020800012 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE INDEX ledger_classifications ON ledger (session_id)
      WHERE type = 'note' AND about IS NULL AND body->'data'->>'task' ^@ 'classify-decision:'`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX ledger_classifications');
  }
}
