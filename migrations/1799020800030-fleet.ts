import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Fleet1799020800030 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      ALTER TABLE keys ADD revocation integer;
      CREATE UNIQUE INDEX keys_revocations ON keys (revocation) WHERE revocation IS NOT NULL;

      -- Numbered in the order of their commits, which a sequence would not give.
      CREATE FUNCTION number_revocation() RETURNS trigger LANGUAGE plpgsql AS $$
      BEGIN
        PERFORM pg_advisory_xact_lock(TG_RELID::bigint);
        SELECT coalesce(max(revocation), 0) + 1 INTO NEW.revocation FROM keys;
        RETURN NEW;
      END $$;
      CREATE TRIGGER number_revocation BEFORE UPDATE OF revoked_at ON keys
        FOR EACH ROW EXECUTE FUNCTION number_revocation();

      CREATE UNLOGGED TABLE jev_users (
        replica uuid PRIMARY KEY,
        seen_at timestamptz NOT NULL,
        paused_until timestamptz NOT NULL
      );
    `);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query(`
      DROP TABLE jev_users;
      DROP FUNCTION number_revocation CASCADE;
      ALTER TABLE keys DROP revocation;
    `);
  }
}
