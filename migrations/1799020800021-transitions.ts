import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Transitions1799020800021 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- A search of the text, so that no insert parses JSON. Quotes inside strings are escaped.
      CREATE INDEX ledger_transitions ON ledger (root, seq)
        WHERE strpos(body::text, '"transitions":[{') > 0;
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP INDEX ledger_transitions');
  }
}
