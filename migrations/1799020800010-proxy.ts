import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Proxy1799020800010 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE INDEX ledger_traces ON ledger (id) WHERE type = 'note' AND about IS NULL;
      CREATE INDEX ledger_traces_by_key ON ledger (session_id, id) WHERE type = 'note' AND about IS NULL;
      CREATE INDEX ledger_labels ON ledger (about, seq) WHERE type = 'note' AND about IS NOT NULL;

      -- Sums over the traces, and how far along each chain they have got.
      CREATE TABLE trace_tallies (
        key_id text COLLATE "C",
        scope text COLLATE "C",
        action text,
        origin text,
        latency_step integer,
        calls bigint NOT NULL,
        input_tokens numeric NOT NULL,
        output_tokens numeric NOT NULL,
        PRIMARY KEY (key_id, scope, action, origin, latency_step)
      );
      CREATE TABLE trace_cursors (root text COLLATE "C" PRIMARY KEY, seq bigint NOT NULL);

      -- Unlogged: a crash may empty a cache, and filling it should not slow the ledger's commits.
      CREATE UNLOGGED TABLE cached_answers (
        key text COLLATE "C" PRIMARY KEY,
        answers text NOT NULL,
        stored_at bigint NOT NULL
      );
      CREATE INDEX cached_answers_by_age ON cached_answers (stored_at);
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete data.'));
  }
}
