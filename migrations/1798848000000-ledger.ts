import type { MigrationInterface, QueryRunner } from 'typeorm';

export class Ledger1798848000000 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      CREATE TABLE ledger (
        root text COLLATE "C" NOT NULL,
        seq bigint NOT NULL CHECK (seq > 0),
        id uuid NOT NULL UNIQUE,
        type text NOT NULL,
        agent_id text COLLATE "C" NOT NULL,
        session_id text COLLATE "C",
        scope text COLLATE "C",
        about uuid,
        retry_key text COLLATE "C",
        body json NOT NULL,
        text text,
        salt text,
        text_digest text,
        hash text NOT NULL,
        PRIMARY KEY (root, seq)
      );
      CREATE INDEX ledger_about ON ledger (about) WHERE about IS NOT NULL;
      CREATE INDEX ledger_retries ON ledger (retry_key) WHERE retry_key IS NOT NULL;
      CREATE INDEX ledger_instructions ON ledger (root, session_id, seq) WHERE type = 'instruction';
      CREATE INDEX ledger_sub_agents ON ledger (agent_id, seq DESC) WHERE agent_id <> root;
      CREATE INDEX ledger_reviews ON ledger (id) WHERE type = 'review';

      CREATE FUNCTION refuse_ledger_change() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN RAISE EXCEPTION 'the ledger is append-only'; END $$;
      CREATE TRIGGER append_only BEFORE DELETE OR TRUNCATE OR UPDATE OF root, seq, id, type,
          agent_id, session_id, scope, about, retry_key, body, text_digest, hash ON ledger
        FOR EACH STATEMENT EXECUTE FUNCTION refuse_ledger_change();
      CREATE TRIGGER erase_only BEFORE UPDATE ON ledger
        FOR EACH ROW WHEN (NEW.text IS NOT NULL OR NEW.salt IS NOT NULL)
        EXECUTE FUNCTION refuse_ledger_change();

      -- Spare room on each page lets a commit update an agent without touching an index.
      CREATE TABLE agents (
        id text COLLATE "C" PRIMARY KEY,
        version bigint NOT NULL,
        at bigint NOT NULL,
        hash text NOT NULL,
        base_hash text NOT NULL,
        facts json,
        trust text NOT NULL,
        suspended boolean NOT NULL,
        due_at bigint
      ) WITH (fillfactor = 50);
      CREATE INDEX agents_due ON agents (due_at) WHERE due_at IS NOT NULL;

      CREATE TABLE holds (
        id text COLLATE "C" PRIMARY KEY,
        root text COLLATE "C" NOT NULL,
        about uuid NOT NULL,
        expires_at bigint NOT NULL
      );
      CREATE INDEX holds_due ON holds (expires_at);

      CREATE TABLE reviews (
        id uuid PRIMARY KEY,
        root text COLLATE "C" NOT NULL,
        agent_id text COLLATE "C" NOT NULL,
        scope text COLLATE "C" NOT NULL,
        at bigint NOT NULL,
        expires_at bigint
      );
      CREATE INDEX reviews_due ON reviews (expires_at);

      -- Numbers are taken before their commits, so a reader goes by the transaction as well.
      CREATE TABLE notices (
        seq bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
        transaction_id xid8 NOT NULL DEFAULT pg_current_xact_id(),
        type text NOT NULL,
        agent_id text COLLATE "C" NOT NULL,
        scope text COLLATE "C" NOT NULL,
        at bigint NOT NULL,
        event_id uuid NOT NULL,
        about uuid NOT NULL
      );
      CREATE INDEX notices_in_order ON notices (transaction_id, seq);

      CREATE TABLE policies (
        digest text PRIMARY KEY,
        label text NOT NULL,
        document json NOT NULL,
        source text NOT NULL,
        first_used_at timestamptz NOT NULL DEFAULT now()
      );

      CREATE TABLE keys (
        id uuid PRIMARY KEY,
        hash text NOT NULL UNIQUE,
        name text NOT NULL,
        role text NOT NULL,
        agent_id text CHECK ((role = 'agent') = (agent_id IS NOT NULL)),
        source text CHECK ((role = 'source') = (source IS NOT NULL)),
        reliability_ppm integer CHECK ((role = 'source') = (reliability_ppm IS NOT NULL)),
        scopes text[],
        sets_task boolean NOT NULL,
        created_at timestamptz NOT NULL,
        revoked_at timestamptz
      );

      CREATE TABLE secrets (name text PRIMARY KEY, value text NOT NULL);
    `);
  }

  down(): Promise<void> {
    return Promise.reject(new Error('Reverting this migration would delete the ledger.'));
  }
}
