import { buildDecisionHistory } from '#kernel';
import { PendingAppend, emptyHead, LedgerDatabase, newId } from '#ledger';
import { createSaltedPayload } from '#engine';
import { loadPolicy } from '#policy';
import { waitUntil } from '../../support/processes.js';
import { startDatabase, startService } from '../../support/service.js';

const policy = loadPolicy('balanced');
const by = { key_id: 'k', name: 'reviewer' };

// Query plans are created while the tables are empty, and reused as they grow.
it('reads a bounded number of rows per commit as the ledger and the review queue grow', async () => {
  const database = await startDatabase();
  await (await startService({ STANDING_DATABASE_URL: database.url })).stop();
  const store = new LedgerDatabase({ connectionString: database.url }, () => {});
  const { globalState } = await store.loadConfiguration(policy);

  async function commitCalls(roots, calls) {
    const heads = await store.loadHeads([...roots, 'idle']);
    const createAppend = (root) =>
      new PendingAppend(root, heads.get(root) ?? emptyHead, policy, globalState);
    const appends = roots.map(createAppend);
    for (const append of appends) {
      const createEventIds = () => ({ id: newId(), agent_id: append.root });
      const call = { type: 'call', session_id: 's', scope: 'default', tool: 'Bash' };
      const held = { ...call, guard: { class: 'dangerous' }, judgment: { status: 'off' } };
      for (let n = 0; n < calls; n += 1)
        append.record(
          { ...held, ...createEventIds(), retry: { key: newId() } },
          createSaltedPayload({ n }),
        );
      const [decision] = append.events;
      await store.loadReferencedEvents([decision.id], [newId()]);
      if (calls !== 2) continue;
      append.record({ ...createEventIds(), type: 'erasure', about: decision.id, by });
      const history = buildDecisionHistory([decision]);
      append.record({ ...createEventIds(), type: 'review', verdict: 'approve', call: history, by });
    }
    const preconditions = {
      globalState,
      retryKeys: [newId()],
      unchanged: [createAppend('idle')],
    };
    expect((await store.commit(appends, preconditions)).current).toEqual(
      new Set([...roots, 'idle']),
    );
  }

  const commitEachShape = async () => {
    await commitCalls(['a'], 1);
    await commitCalls(['a', 'b'], 2);
  };
  await commitEachShape();
  await commitCalls(['a', 'b'], 1_000);
  await commitEachShape();
  await store.close();

  // A backend flushes its statistics when it exits.
  const counts = `
    SELECT sum(seq_tup_read + idx_tup_fetch)::int AS read, sum(n_tup_ins)::int AS written
    FROM pg_stat_user_tables WHERE relname IN ('ledger', 'holds', 'reviews')`;
  const read = await waitUntil(async () => {
    const [row] = await database.query(counts);
    expect(row.written).toBeGreaterThan(6_000);
    return row.read;
  });
  expect(read).toBeLessThan(100);
});
