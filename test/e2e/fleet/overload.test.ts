import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { BatchQueueFullError } from '#common/batch-loader';
import {
  ApiKeyCache,
  keyCacheTtlMs,
} from '../../../apps/server/src/auth/api-key-cache.repository.js';
import { registerCleanup, waitUntil } from '../../support/processes.js';
import {
  createTestClient,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';
import { startProxy } from '../../support/tcp-proxy.js';

let database, proxy, service, jev;
beforeAll(async () => {
  database = await startDatabase();
  proxy = await startProxy(database.url);
  const scripted = await startScriptedJev();
  jev = scripted.jev;
  service = await startService({ ...scripted.env, STANDING_DATABASE_URL: proxy.url });
}, 120_000);

describe('API keys', () => {
  async function createCachedKeys(name, count) {
    const rows = await database.query(
      `INSERT INTO keys (id, hash, name, role, sets_task, created_at)
       SELECT gen_random_uuid(), $1 || n, $1, 'gateway', true, now() FROM generate_series(1, $2) n
       RETURNING hash`,
      [name, count],
    );
    const pool = new pg.Pool({ connectionString: database.url });
    registerCleanup(() => pool.end());
    const query = jest.spyOn(pool, 'query');
    const cache = new ApiKeyCache(pool);
    const hashes = rows.map(({ hash }) => hash);
    const countKnownKeys = async () =>
      (await Promise.all(hashes.map((hash) => cache.findCaller(hash)))).filter(Boolean).length;
    expect(await countKnownKeys()).toBe(count);
    return { cache, query, hashes, countKnownKeys };
  }

  it('are loaded in batches, then revalidated by one query', async () => {
    const { cache, query, hashes, countKnownKeys } = await createCachedKeys('many', 3_000);
    expect(query).toHaveBeenCalledTimes(3);
    const clock = jest.spyOn(performance, 'now').mockReturnValue(performance.now() + keyCacheTtlMs);
    await cache.findCaller(hashes[0]);
    expect(await countKnownKeys()).toBe(3_000);
    clock.mockRestore();
    expect(query).toHaveBeenCalledTimes(4);
  });

  it.each([2, 1_500])('are evicted when %i are revoked between two checks', async (count) => {
    const { cache, countKnownKeys } = await createCachedKeys(`revoked-${count}-`, count);
    await database.query('UPDATE keys SET revoked_at = now() WHERE name = $1', [
      `revoked-${count}-`,
    ]);
    await cache.findCaller('unknown');
    expect(await countKnownKeys()).toBe(0);
  });

  it('are shed in a flood of unknown keys, while a cached key is served', async () => {
    const { cache, query, hashes } = await createCachedKeys('flood', 1);
    const flood = Promise.allSettled(
      Array.from({ length: 10_000 }, (_, n) => cache.findCaller(`no-${n}`)),
    );
    const outcomes = (await flood).map(({ value, reason }) => reason?.constructor ?? value);
    expect(new Set(outcomes)).toEqual(new Set([undefined, BatchQueueFullError]));
    expect(query).toHaveBeenCalledTimes(10);
    expect(await cache.findCaller(hashes[0])).toMatchObject({ name: 'flood' });
  });

  it('are not served from an expired cache while the database is down', async () => {
    const admin = createTestClient(service.url, (await service.withKey({ role: 'admin' })).key);
    // With an invalid body, this route uses the database only for the key check.
    const sendProbe = () => admin.post('/v1/decide', {});
    const { status: invalidBodyStatus } = await sendProbe();
    expect([400, 422]).toContain(invalidBodyStatus);
    proxy.set('down');
    await sleep(keyCacheTtlMs + 50);
    const { status, headers } = await sendProbe().finally(() => proxy.set('up'));
    expect([status, headers.get('retry-after')]).toEqual([503, '1']);
    await waitUntil(async () => expect((await sendProbe()).status).toBe(invalidBodyStatus));
  });
});

it('returns 429 to a flooding agent while the database is blocked, and serves other agents', async () => {
  const blocker = new pg.Client(database.url);
  await blocker.connect();
  await blocker.query('BEGIN; LOCK agents');
  const input = { file_path: 'notes.txt', padding: ' '.repeat(7_000_000) };
  const flood = Array.from({ length: 6 }, () => service.call('noisy', { tool: 'Read', input }));
  const { status, headers } = await Promise.race(flood);
  const quiet = service.call('quiet');
  // A round trip that needs no database, so that the earlier request has reached the write queue.
  await service.get('/healthz');
  await blocker.end();
  expect([status, headers.get('retry-after')]).toEqual([429, '1']);
  expect((await quiet).body.decision).toBe('allow');
  await Promise.all(flood);
});

it('sends Jev the correct context for each call of a batch, including oversized contexts', async () => {
  const tasks = Array.from(
    { length: 20 },
    (_, n) => `Task ${n} ${'é '.repeat(n === 0 ? 20_000 : 1)}.`,
  );
  const callAll = (round) =>
    Promise.all(tasks.map((task, n) => service.decide(`own-${n}`, { task, input: { n, round } })));
  await callAll(1);
  jev.requests.length = 0;
  await callAll(2);
  expect(jev.requests).toHaveLength(20);
  for (const { call, instructions, recent_calls } of jev.requests.map(({ body }) => body.state)) {
    expect(instructions).toEqual([{ author: 'user', text: tasks[call.input.n] }]);
    expect(recent_calls).toEqual([`deploy (allow) {"input":{"n":${call.input.n},"round":1}}`]);
  }
});
