import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Shadow1799020800002 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- The calls that shadow mode let through, and their count for each day since 1970.
      CREATE TABLE shadow_stops (
        id uuid PRIMARY KEY,
        root text COLLATE "C" NOT NULL,
        agent_id text COLLATE "C" NOT NULL,
        scope text COLLATE "C" NOT NULL,
        at bigint NOT NULL,
        verdict text NOT NULL,
        reason text NOT NULL
      );
      CREATE INDEX shadow_stops_by_agent ON shadow_stops (root, id);
      CREATE INDEX shadow_stops_by_scope ON shadow_stops (scope, id);

      CREATE TABLE shadow_counts (
        day integer,
        root text COLLATE "C",
        agent_id text COLLATE "C",
        scope text COLLATE "C",
        verdict text,
        reason text,
        calls bigint NOT NULL,
        PRIMARY KEY (day, root, agent_id, scope, verdict, reason)
      );
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete data.'));
  }
}
