import { systemChainId } from '#kernel';
import {
  AgentQueueFullError,
  LedgerDatabase,
  LedgerUnavailableError,
  LedgerWriter,
  newId,
} from '#ledger';
import { encodePolicy, loadPolicy } from '#policy';
import { createUniqueName, startDatabase, startService } from '../../support/service.js';

let database, agent;
const writers = [];

beforeAll(async () => {
  database = await startDatabase();
  // Runs the migrations and records the policy.
  await (await startService({ STANDING_DATABASE_URL: database.url })).stop();
});
beforeEach(() => void (agent = createUniqueName()));
afterEach(() => Promise.all(writers.splice(0).map((writer) => writer.close())));

async function createWriter() {
  const store = new LedgerDatabase({ connectionString: database.url }, () => {});
  const onCommitted = jest.fn();
  const writer = new LedgerWriter(store, loadPolicy('balanced'), onCommitted);
  writers.push(writer);
  await writer.reload();
  return { writer, store, onCommitted };
}

/** A write that records one call, unless its idempotency key has a stored event. */
function createWrite({ root = agent, guardClass = 'read_only', idempotencyKey, ...fields } = {}) {
  const id = newId();
  const command = {
    ...{ type: 'call', id, agent_id: root, session_id: 's1', scope: 'shop', tool: 'Bash' },
    guard: { class: guardClass },
    judgment: { status: 'off' },
    retry: idempotencyKey && { key: idempotencyKey, digest: 'digest' },
  };
  const execute = jest.fn(
    (context) =>
      (idempotencyKey && context.findByIdempotencyKey(idempotencyKey)) ?? context.record(command),
  );
  return { root, id, idempotencyKey, execute, ...fields };
}

async function listStoredIds() {
  const rows = await database.query('SELECT id FROM ledger WHERE root = $1 ORDER BY seq', [agent]);
  return rows.map(({ id }) => id);
}

it('commits concurrent writes in one batch, in order', async () => {
  const { writer, onCommitted } = await createWriter();
  const writes = Array.from({ length: 20 }, () => createWrite());
  const results = await Promise.all(writes.map((write) => writer.write(write)));
  expect(writer.commitCount).toBe(1);
  expect(results.map(({ state }) => state.version)).toEqual(writes.map((_, index) => index + 1));
  expect(await listStoredIds()).toEqual(writes.map(({ id }) => id));
  expect(onCommitted.mock.calls.map(([{ id }]) => id)).toEqual(await listStoredIds());
});

it('executes a write again when another writer has moved the head', async () => {
  const [first, second] = [await createWriter(), await createWriter()];
  await first.writer.write(createWrite());
  await second.writer.write(createWrite({ guardClass: 'catastrophic' }));
  const write = createWrite();
  const { event } = await first.writer.write(write);
  expect(write.execute.mock.results.map(({ value }) => value.verdict)).toEqual(['allow', 'deny']);
  expect(event).toMatchObject({ seq: 3, reason: 'authorization_suspended' });
  expect(await listStoredIds()).toHaveLength(3);
});

it('records an idempotency key once, within a batch and across writers', async () => {
  const [first, second] = [await createWriter(), await createWriter()];
  const idempotencyKey = createUniqueName('key');
  const sendWrite = ({ writer }) => writer.write(createWrite({ idempotencyKey }));
  const results = await Promise.all([first, first].map(sendWrite));
  results.push(await sendWrite(second), await sendWrite(first));
  const { id } = results[0].event;
  expect(results.map(({ event }) => event.id)).toEqual([id, id, id, id]);
  expect(await listStoredIds()).toEqual([id]);
});

it('rejects only the write whose callback throws', async () => {
  const { writer } = await createWriter();
  const error = new Error('forbidden');
  const writes = [createWrite(), createWrite(), createWrite()];
  writes[1].execute.mockImplementation(() => {
    throw error;
  });
  const results = await Promise.allSettled(writes.map((write) => writer.write(write)));
  expect(results[1]).toEqual({ status: 'rejected', reason: error });
  expect(await listStoredIds()).toEqual([writes[0].id, writes[2].id]);
});

it('returns the stored event, without a duplicate, after a lost commit reply', async () => {
  const { writer, store } = await createWriter();
  jest.spyOn(store, 'commit').mockImplementationOnce(async (...args) => {
    await LedgerDatabase.prototype.commit.apply(store, args);
    throw new Error('connection reset');
  });
  const write = createWrite();
  expect((await writer.write(write)).event).toMatchObject({ id: write.id, seq: 1 });
  expect(write.execute).toHaveBeenCalledTimes(1);
  expect(await listStoredIds()).toEqual([write.id]);
});

it('rejects with LedgerUnavailableError after three failed commits', async () => {
  const { writer, store } = await createWriter();
  const commit = jest.spyOn(store, 'commit').mockRejectedValue(new Error('connection refused'));
  await expect(writer.write(createWrite())).rejects.toThrow(LedgerUnavailableError);
  expect(commit).toHaveBeenCalledTimes(3);
  expect(await listStoredIds()).toEqual([]);
});

it("rejects an agent's write at its queue limit, and still serves other agents", async () => {
  const { writer } = await createWriter();
  const accepted = [
    writer.write(createWrite({ characterCount: 32_000_000 })),
    writer.write(createWrite({ root: createUniqueName() })),
  ];
  await expect(writer.write(createWrite())).rejects.toThrow(AgentQueueFullError);
  await Promise.all(accepted);
  expect((await writer.write(createWrite())).state.version).toBe(2);
});

it('rejects every write at the total queue limit', async () => {
  const { writer } = await createWriter();
  const accepted = Array.from({ length: 3 }, () =>
    writer.write(createWrite({ root: createUniqueName(), characterCount: 32_000_000 })),
  );
  await expect(writer.write(createWrite())).rejects.toThrow('The write queue is full.');
  await Promise.all(accepted);
});

it('decides under the new policy after another writer has switched it', async () => {
  const [first, second] = [await createWriter(), await createWriter()];
  const policy = loadPolicy('r2r');
  const { digest } = policy;
  const row = [digest, 'r2r@1', encodePolicy(policy), ''];
  await database.query('INSERT INTO policies VALUES ($1, $2, $3, $4)', row);
  const [id, by] = [newId(), { key_id: 'k1', name: 'ana' }];
  const command = { type: 'policy', id, agent_id: systemChainId, label: 'r2r@1', digest, by };
  const execute = (context) => context.record(command);
  await second.writer.write({ root: systemChainId, id, execute });

  expect(first.writer.activeConfiguration.policy.name).toBe('balanced');
  const { event } = await first.writer.write(createWrite());
  expect(event).toMatchObject({ seq: 1, policy: 'r2r@1', policy_digest: digest });
});
