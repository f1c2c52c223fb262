import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Retention1799020800040 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      -- Where each archived chain goes on from.
      CREATE TABLE bases (root text COLLATE "C" PRIMARY KEY, seq bigint NOT NULL, document json NOT NULL);

      -- The scopes of a chain's events up to seq, and those of its decisions.
      CREATE TABLE agent_scopes (
        root text COLLATE "C" PRIMARY KEY,
        seq bigint NOT NULL,
        scopes text[] NOT NULL,
        called_in text[] NOT NULL
      );

      -- A delete must say that it is archiving, and then may take only rows under a base.
      CREATE OR REPLACE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF TG_OP = 'DELETE' AND current_setting('standing.archiving', true) = 'on' THEN RETURN NULL; END IF;
        RAISE EXCEPTION 'the ledger is append-only';
      END $$;
      CREATE FUNCTION require_base() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF EXISTS (
          SELECT FROM removed WHERE seq > coalesce((SELECT seq FROM bases WHERE root = removed.root), 0)
        ) THEN RAISE EXCEPTION 'the ledger is append-only'; END IF;
        RETURN NULL;
      END $$;
      CREATE TRIGGER archived_only AFTER DELETE ON ledger REFERENCING OLD TABLE AS removed
        FOR EACH STATEMENT WHEN (current_setting('standing.archiving', true) = 'on')
        EXECUTE FUNCTION require_base();

      -- A writer reads a case and commits later. In between, the case may have been archived.
      CREATE FUNCTION require_subject() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF NOT EXISTS (SELECT FROM ledger WHERE id = NEW.about) THEN
          RAISE EXCEPTION 'the event % has been archived', NEW.about;
        END IF;
        RETURN NULL;
      END $$;
      CREATE TRIGGER subject_present AFTER INSERT ON ledger
        FOR EACH ROW WHEN (NEW.about IS NOT NULL) EXECUTE FUNCTION require_subject();
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete data.'));
  }
}
