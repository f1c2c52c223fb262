import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Context1799366400000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE context_entries (
        root text COLLATE "C" NOT NULL,
        key text COLLATE "C" NOT NULL,
        seq bigint NOT NULL,
        ordinal int NOT NULL,
        event_id uuid NOT NULL,
        at bigint NOT NULL,
        expires_at bigint NOT NULL,
        payload_length int NOT NULL,
        value text NOT NULL,
        PRIMARY KEY (key, root, seq, ordinal)
      );
      CREATE INDEX context_entries_event ON context_entries (event_id);
      CREATE INDEX context_entries_expiry ON context_entries (expires_at);`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('DROP TABLE context_entries');
  }
}
