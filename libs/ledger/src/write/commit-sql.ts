// A batch commits in one atomic statement, with no transaction left open.
import { systemChainId } from '#kernel';

/** The parts that a batch needs. PostgreSQL initializes every CTE, used or not. */
export interface CommitShape {
  retryKeys: boolean;
  unchanged: boolean;
  events: 'none' | 'one' | 'many';
  projections: boolean;
  addsContext: boolean;
  removesContext: boolean;
}

/** Columns are sent as joined text, which is far cheaper to write and parse than arrays. */
const splitParameter = String.raw`string_to_array(?, E'\x1f', '')`;

function buildRowSource(types: string, isOneRow = false): string {
  const columns = types.split(' ');
  return isOneRow
    ? `(SELECT ${columns.map((type) => `nullif(?, '')::${type}`).join(', ')})`
    : `unnest(${columns.map((type) => `${splitParameter}::${type}[]`).join(', ')})`;
}

// As a join, the planner might start from the roots and scan each one's whole history.
const isCommittedRoot = '(root IN (SELECT id FROM won)) IS TRUE';

// Nothing is written under an outdated global state, so all replicas switch together.
const outdated = `outdated AS (SELECT FROM agents WHERE id = '${systemChainId}' AND version <> ?)`;

const retried = `retried AS (SELECT root FROM ledger WHERE retry_key = ANY(${splitParameter}))`;

const unchanged = `unchanged AS (
    SELECT id FROM ${buildRowSource('text text')} AS head (id, hash)
    WHERE hash IS NOT DISTINCT FROM (SELECT hash FROM agents WHERE agents.id = head.id)
  )`;

// An agent's row is updated only if its hash is still `base_hash`, and only those agents' events
// are inserted. Rows are locked in id order, so replicas cannot deadlock.
const buildAppendSql = ({ events, retryKeys }: CommitShape): string => `won AS (
    INSERT INTO agents AS stored (id, version, at, hash, base_hash, facts, trust, suspended, due_at)
    SELECT id, version, at, hash, coalesce(base_hash, ''), facts, trust, suspended, due_at
    FROM ${buildRowSource('text bigint bigint text text json text boolean bigint', events === 'one')}
      AS head (id, version, at, hash, base_hash, facts, trust, suspended, due_at)
    WHERE (head.base_hash IS NULL OR EXISTS (SELECT FROM agents WHERE agents.id = head.id OFFSET 0))
      AND NOT EXISTS (SELECT FROM outdated)
      ${retryKeys ? 'AND head.id <> ALL (ARRAY(SELECT root FROM retried))' : ''}
    ORDER BY head.id COLLATE "C"
    ON CONFLICT (id) DO UPDATE SET
      version = excluded.version, at = excluded.at, hash = excluded.hash,
      base_hash = excluded.base_hash, facts = coalesce(excluded.facts, stored.facts),
      trust = excluded.trust, suspended = excluded.suspended, due_at = excluded.due_at
    WHERE stored.hash = excluded.base_hash
    RETURNING id
  ), appended AS (
    INSERT INTO ledger (root, seq, id, type, agent_id, session_id, scope, about, retry_key,
      body, text, salt, text_digest, hash)
    SELECT * FROM ${buildRowSource('text bigint uuid text text text text uuid text json text text text text', events === 'one')}
      AS event (root)
    WHERE ${isCommittedRoot}
  )`;

const projectionsSql = `held AS (
    INSERT INTO holds SELECT * FROM json_populate_recordset(NULL::holds, ?) WHERE ${isCommittedRoot}
  ), settled AS (
    DELETE FROM holds WHERE id = ANY(?) AND ${isCommittedRoot}
  ), queued AS (
    INSERT INTO reviews SELECT * FROM json_populate_recordset(NULL::reviews, ?) WHERE ${isCommittedRoot}
    ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at WHERE reviews.expires_at IS NOT NULL
  ), answered AS (
    DELETE FROM reviews WHERE id = ANY(?) AND (expires_at IS NOT NULL OR id = ANY(?)) AND ${isCommittedRoot}
  ), noticed AS (
    INSERT INTO notices (type, agent_id, scope, at, event_id, about)
    SELECT type, agent_id, scope, at, event_id, about FROM json_to_recordset(?)
      AS notice (root text, type text, agent_id text, scope text, at bigint, event_id uuid, about uuid)
    WHERE ${isCommittedRoot}
  ), erased AS (
    UPDATE ledger SET text = NULL, salt = NULL WHERE id = ANY(?) AND ${isCommittedRoot}
  ), shadowed AS (
    INSERT INTO shadow_stops SELECT * FROM json_populate_recordset(NULL::shadow_stops, ?)
    WHERE ${isCommittedRoot}
    RETURNING *
  ), counted AS (
    INSERT INTO shadow_counts
    SELECT at / 86400000, root, agent_id, scope, verdict, reason, count(*) FROM shadowed
    GROUP BY 1, 2, 3, 4, 5, 6
    ON CONFLICT ON CONSTRAINT shadow_counts_pkey DO UPDATE SET calls = shadow_counts.calls + excluded.calls
  )`;

const addContextSql = `context_added AS (
    INSERT INTO context_entries (root, key, seq, ordinal, event_id, at, expires_at, payload_length, value)
    SELECT * FROM ${buildRowSource('text text bigint int uuid bigint bigint int text')} AS entry (root)
    WHERE ${isCommittedRoot} ON CONFLICT DO NOTHING
  )`;

const removeContextSql = `context_removed AS (
    DELETE FROM context_entries
    USING ${buildRowSource('text text bigint int')} AS entry (entry_root, entry_key, entry_seq, entry_ordinal)
    WHERE (root, key, seq, ordinal) = (entry_root, entry_key, entry_seq, entry_ordinal) AND ${isCommittedRoot}
  ), context_erased AS (
    DELETE FROM context_entries WHERE event_id = ANY(${splitParameter}::uuid[]) AND ${isCommittedRoot}
  )`;

/** Each string is a list of root ids joined by `separator`. */
export interface CommitRow {
  is_outdated: boolean;
  retried?: string | null;
  unchanged?: string | null;
  won?: string | null;
}

const buildAggregateSql = (part: keyof CommitRow, column: string): string =>
  String.raw`(SELECT string_agg(${column}, E'\x1f') FROM ${part}) AS ${part}`;

/** Parameters are numbered in the order of the parts. */
export function buildCommitSql(shape: CommitShape): string {
  const parts = [outdated];
  const results = ['EXISTS (SELECT FROM outdated) AS is_outdated'];
  const addPart = (part: string, result: string): void => {
    parts.push(part);
    results.push(result);
  };
  if (shape.retryKeys) addPart(retried, buildAggregateSql('retried', 'root'));
  if (shape.unchanged) addPart(unchanged, buildAggregateSql('unchanged', 'id'));
  if (shape.events !== 'none') addPart(buildAppendSql(shape), buildAggregateSql('won', 'id'));
  if (shape.projections) parts.push(projectionsSql);
  if (shape.addsContext) parts.push(addContextSql);
  if (shape.removesContext) parts.push(removeContextSql);
  let count = 0;
  const sql = `WITH ${parts.join(', ')} SELECT ${results.join(', ')}`;
  return sql.replaceAll('?', () => `$${++count}`);
}
