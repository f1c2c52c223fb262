import * as fc from 'fast-check';
import { contextLimits, MemoryContext } from '#context';
import { createSaltedPayload } from '#engine';
import { LedgerDatabase, LedgerWriter, newId } from '#ledger';
import { loadPolicy } from '#policy';
import { createUniqueName, startDatabase, startService } from '../../support/service.js';

let database, replicas;

beforeAll(async () => {
  database = await startDatabase();
  // Runs the migrations and records the policy.
  await (await startService({ STANDING_DATABASE_URL: database.url })).stop();
  replicas = await Promise.all(
    [1, 2].map(async () => {
      const store = new LedgerDatabase({ connectionString: database.url }, () => {});
      const writer = new LedgerWriter(store, loadPolicy('balanced'), () => {});
      await writer.reload();
      return { store, writer };
    }),
  );
});
afterAll(() => Promise.all(replicas.map(({ writer }) => writer.close())));

/** Records a note whose event changes the context through `change`. */
async function changeContext({ writer }, root, change, text = '') {
  const id = newId();
  const payload = createSaltedPayload({ text });
  const { event } = await writer.write({
    root,
    id,
    execute(append) {
      const note = append.record({ type: 'note', id, agent_id: root, data: {} }, payload);
      change(append.agentContext.createWriter(note, payload.text));
      return note;
    },
  });
  return { event, payload };
}

async function readKey({ writer }, root, key) {
  let entries;
  const execute = ({ agentContext }) => void (entries = agentContext.get(key));
  await writer.write({ root, id: newId(), execute });
  return entries;
}

it('gives every replica the context that a single in-memory fold gives', async () => {
  const keys = ['a', 'b', 'c'];
  const operation = fc.record({
    type: fc.constantFrom('add', 'add', 'count', 'remove', 'removeEvent'),
    key: fc.constantFrom(...keys),
    replica: fc.nat(1),
  });
  const applyOperation = (context, { type, key }) => {
    if (type === 'add') return context.add(key, '\0\x1f', { withPayload: true });
    const entries = context.get(key);
    if (type === 'count') context.add('c', entries.length);
    else if (entries.length > 0 && type === 'remove') context.remove(key, entries.at(-1));
    else if (entries.length > 0) context.removeEvent(entries[0].eventId);
  };
  const batches = fc.array(fc.array(operation, { minLength: 1, maxLength: 6 }), { maxLength: 6 });
  const property = fc.asyncProperty(batches, async (steps) => {
    const root = createUniqueName();
    const model = new MemoryContext();
    for (const batch of steps) {
      const recorded = await Promise.all(
        batch.map(async (step) => ({
          step,
          ...(await changeContext(replicas[step.replica], root, (context) =>
            applyOperation(context, step),
          )),
        })),
      );
      for (const { step, event, payload } of recorded.sort((a, b) => a.event.seq - b.event.seq)) {
        const transaction = model.begin(event.at);
        applyOperation(transaction.createWriter(event, payload.text), step);
        model.commit(transaction);
      }
    }
    for (const key of keys)
      for (const replica of replicas)
        expect(await readKey(replica, root, key)).toEqual(model.begin(Date.now()).get(key));
  });
  await fc.assert(property, { seed: 15, numRuns: 40 });
});

it('adds to a key without loading it, and loads a key once', async () => {
  const [replica] = replicas;
  const root = createUniqueName();
  const loadContext = jest.spyOn(replica.store, 'loadContext');
  await changeContext(replica, root, (context) => context.add('key', 1));
  expect(loadContext).toHaveBeenCalledTimes(0);
  await readKey(replica, root, 'key');
  await changeContext(replica, root, (context) => context.add('key', 2));
  expect((await readKey(replica, root, 'key')).map(({ value }) => value)).toEqual([1, 2]);
  expect(loadContext).toHaveBeenCalledTimes(1);
  loadContext.mockRestore();
});

it('returns the newest entries and payloads within the limits, cached or loaded', async () => {
  const root = createUniqueName();
  await readKey(replicas[0], root, 'key');
  const text = 'x'.repeat(contextLimits.payloadCharactersPerKey / 2 - 100);
  await changeContext(replicas[0], root, (context) => {
    for (let index = 0; index < contextLimits.entriesPerKey; index += 1) context.add('key', index);
  });
  for (const value of ['first', 'second', 'third'])
    await changeContext(
      replicas[0],
      root,
      (context) => context.add('key', value, { withPayload: true }),
      text,
    );
  const [cached, loaded] = [
    await readKey(replicas[0], root, 'key'),
    await readKey(replicas[1], root, 'key'),
  ];
  expect(loaded).toEqual(cached);
  expect(loaded).toHaveLength(contextLimits.entriesPerKey);
  expect(loaded[0].value).toBe(3);
  expect(loaded.filter(({ payload }) => payload).map(({ value }) => value)).toEqual([
    'second',
    'third',
  ]);
});

it('ignores expired entries', async () => {
  const root = createUniqueName();
  await readKey(replicas[0], root, 'key');
  await changeContext(replicas[0], root, (context) => {
    context.add('key', 'expired', { lifetimeMs: 0 });
    context.add('key', 'live');
  });
  for (const replica of replicas)
    expect((await readKey(replica, root, 'key')).map(({ value }) => value)).toEqual(['live']);
});
