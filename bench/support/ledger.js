import { availableParallelism } from 'node:os';
import pg from 'pg';
import { newId, PendingAppend, emptyHead, LedgerDatabase } from '#ledger';
import { buildCallCommand, createSaltedPayload, planDecision } from '#engine';
import { loadPolicy } from '#policy';

const batchCalls = 2_000;
const sessionCalls = 50;
const reviewer = { key_id: 'bench', name: 'bench' };

const calls = [
  ['Read', { file_path: '/srv/shop/src/cart/total.ts' }, { class: 'read_only' }],
  ['Bash', { command: 'git status --short && git diff --stat' }, { class: 'read_only' }],
  ['Bash', { command: 'npm test -- --runInBand test/cart' }, { class: 'routine' }],
  ['Edit', { file_path: 'src/cart/total.ts', new_string: 'sum + tax' }, { class: 'routine' }],
  ['Bash', { command: './scripts/seed-orders --count 20' }, { class: 'unknown' }],
];

function createSeededRandom(state = 1) {
  return () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

/** Synthetic scores: mostly low, 2% destructive, 0.7% beyond scope and 0.1% a breach. */
function generateJudgment(random) {
  const generateLowScore = () => Math.round(random() * 200) / 1_000;
  const draw = random();
  const scores = {
    beyond_scope: draw < 0.008 ? 0.93 : generateLowScore(),
    destructive: draw < 0.001 || draw > 0.98 ? 0.72 : generateLowScore(),
    violates_restriction: generateLowScore(),
  };
  return { status: 'answered', model: 'bench', wording: 'bench', scores, latency_ms: 180 };
}

/** Records one event: a repair step if one is due, a session's task, or else a call. */
function recordNext(draft, random) {
  const { facts, version } = draft.state;
  const identity = { id: newId(), agent_id: draft.root };
  if (facts.pendingRepairs.length > 0) return draft.record({ ...identity, type: 'repair' });
  if (facts.breaches.length > 0 && random() < 0.3) {
    const { scope } = facts.breaches[0];
    const restore = { ...identity, type: 'override', action: 'restore', scope, by: reviewer };
    return draft.record(restore, createSaltedPayload({ reason: 'Checked with the owner' }));
  }
  const session_id = `session-${Math.floor(version / sessionCalls)}`;
  if (version % sessionCalls === 0) {
    const instruction = { ...identity, type: 'instruction', session_id, author: 'user' };
    return draft.record(instruction, createSaltedPayload({ task: 'Fix the failing cart test' }));
  }
  const [tool, input, guard] = calls[Math.floor(random() * calls.length)];
  const call = { ...identity, session_id, scope: 'repo:shop', tool, guard };
  call.digest = () => identity.id.slice(-22);
  const plan = planDecision(facts, call, draft);
  const judgment = plan.status === 'ready' ? plan.judgment : generateJudgment(random);
  return draft.record(
    buildCallCommand(call, judgment),
    createSaltedPayload({ input, cwd: '/srv/shop' }),
  );
}

/**
 * Adds `events` events, in turn to `agents` agents, through the kernel and the service's own
 * commit. The service must have started on the database once. Needs `npm run build`.
 */
export async function fillLedger(databaseUrl, { agents, events }) {
  const config = { connectionString: databaseUrl, options: '-c synchronous_commit=off' };
  const store = new LedgerDatabase(config, console.error);
  const random = createSeededRandom();
  try {
    const { policy, globalState } = await store.loadConfiguration(loadPolicy('balanced'));
    const roots = Array.from({ length: agents }, (_, index) => `agent-${index}`);
    const heads = await store.loadHeads(roots);
    let written = 0;
    const commitBatch = async (drafts) => {
      const committed = await store.commit(drafts, { globalState });
      if (committed === 'outdated')
        throw new Error('The policy changed while the ledger was filled.');
      // A running service's jobs write to these chains too.
      const conflicts = drafts.filter(({ root }) => !committed.current.has(root));
      for (const { rows } of conflicts) written -= rows.length;
      const currentHeads = await store.loadHeads(conflicts.map(({ root }) => root));
      for (const [root, head] of currentHeads) heads.set(root, head);
    };
    let committing;
    for (let turn = 0; written < events;) {
      const drafts = new Map();
      for (const end = Math.min(events, written + batchCalls); written < end; turn += 1) {
        const root = roots[turn % agents];
        if (!drafts.has(root)) {
          drafts.set(
            root,
            new PendingAppend(root, heads.get(root) ?? emptyHead, policy, globalState),
          );
        }
        const draft = drafts.get(root);
        const before = draft.rows.length;
        recordNext(draft, random);
        written += draft.rows.length - before;
        heads.set(root, draft.head);
      }
      await committing;
      committing = commitBatch([...drafts.values()]);
      // Yields, so that the statement is sent before the next batch is folded.
      await (written < events ? new Promise(setImmediate) : committing);
    }
  } finally {
    await store.close();
  }
}

const copiedChainEvents = 5_000;

// Ids stay in time order, and below those of any new event. Each decision gets a retry key.
const copyChainSql = `
  INSERT INTO ledger
  SELECT name, seq, (lpad(to_hex($1::int), 8, '0') || lpad(to_hex(seq), 24, '0'))::uuid, type, name,
    session_id, scope, NULL, CASE type WHEN 'decision' THEN left(md5(name || seq), 22) END,
    body, text, salt, text_digest, hash
  FROM ledger, concat('copy-', $1::int, '-', seq / ${copiedChainEvents}) name
  WHERE root = $2 AND seq <= $3`;

const plainIndexesSql = `
  SELECT indexname AS name, indexdef AS definition FROM pg_indexes
  WHERE tablename = 'ledger' AND indexdef NOT LIKE 'CREATE UNIQUE%'`;

/**
 * Grows the table to `events` rows by copying one chain under other names, inside PostgreSQL. The
 * copies weigh on the table and its indexes as real rows do, but they do not verify.
 */
export async function extendLedger(databaseUrl, { root, events }) {
  const options = '-c synchronous_commit=off -c maintenance_work_mem=256MB -c jit=off';
  const pool = new pg.Pool({ connectionString: databaseUrl, options, max: availableParallelism() });
  const queryRows = async (sql, values) => (await pool.query(sql, values)).rows;
  try {
    const [{ total, chain }] = await queryRows(
      'SELECT count(*)::int AS total, count(*) FILTER (WHERE root = $1)::int AS chain FROM ledger',
      [root],
    );
    const indexes = await queryRows(plainIndexesSql);
    await pool.query(`DROP INDEX ${indexes.map(({ name }) => name).join()}`);
    const missing = events - total;
    await Promise.all(
      Array.from({ length: Math.ceil(missing / chain) }, (_, index) =>
        pool.query(copyChainSql, [index, root, missing - index * chain]),
      ),
    );
    await Promise.all(indexes.map(({ definition }) => pool.query(definition)));
    // Otherwise PostgreSQL would run these during the measurement.
    await pool.query('VACUUM (ANALYZE) ledger');
    await pool.query('CHECKPOINT');
  } finally {
    await pool.end();
  }
}
