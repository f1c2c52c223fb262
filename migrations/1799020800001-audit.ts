import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Audit1799020800001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE checkpoints (
        public_key text COLLATE "C" NOT NULL,
        number bigint NOT NULL,
        document json NOT NULL,
        PRIMARY KEY (public_key, number)
      );

      -- The heads that each key's newest checkpoint covers.
      CREATE TABLE signed_heads (
        public_key text COLLATE "C" NOT NULL,
        root text COLLATE "C" NOT NULL,
        seq bigint NOT NULL CHECK (seq > 0),
        hash text NOT NULL,
        PRIMARY KEY (public_key, root)
      ) WITH (fillfactor = 70);
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete data.'));
  }
}
