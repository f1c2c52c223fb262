import { AnswerCacheRepository } from '../../../apps/server/src/jev-proxy/answers/answer-cache.repository.js';
import { startDatabase, startService } from '../../support/service.js';

let database, cache, expire;
beforeAll(async () => {
  database = await startDatabase();
  // The service creates the tables, and is stopped so that its expiry job does not run.
  const service = await startService({ STANDING_DATABASE_URL: database.url });
  service.child.kill();
  await service.ended;
}, 60_000);
beforeEach(async () => {
  await database.query('TRUNCATE cached_answers');
  const runtime = { settings: { proxy: { cacheSeconds: 3_600 } }, log: console };
  const jobs = { schedulePeriodic: (_name, _intervalMs, work) => (expire = work) };
  cache = new AnswerCacheRepository(runtime as never, database, jobs as never);
  cache.onModuleInit();
});

const checkInMemory = (...keys) =>
  keys.map((key) => cache.getFromMemory(String(key)) !== undefined);

it.each([
  [10_001, 1],
  [84, 200_000],
])(
  'evicts the oldest of %i answers of %i characters from memory',
  async (count, size) => {
    for (let n = 0; n < count; n++) cache.setAnswers(String(n), { model: 'x'.repeat(size) });
    expect(checkInMemory(0, 1, count - 1)).toEqual([false, true, true]);
    await cache.beforeApplicationShutdown();
    expect((await cache.loadFromDatabase('0')).stored.model).toHaveLength(size);
  },
  60_000,
);

it('does not cache an answer over 256 KiB', async () => {
  cache.setAnswers('big', { model: 'x'.repeat(256 * 1024) });
  await cache.beforeApplicationShutdown();
  expect([checkInMemory('big'), (await cache.loadFromDatabase('big')).stored]).toEqual([
    [false],
    undefined,
  ]);
});

it.each([
  [200_000, 1],
  [1_024, 256 * 1024],
])(
  'retains the newest %i answers of %i bytes in the database',
  async (retainedCount, size) => {
    await database.query(
      `INSERT INTO cached_answers SELECT n, repeat('x', $2), $3::bigint - n FROM generate_series(1, $1) n`,
      [retainedCount + 3, size, Date.now()],
    );
    await expire();
    expect(await database.query('SELECT count(*)::int, max(key::int) FROM cached_answers')).toEqual(
      [{ count: retainedCount, max: retainedCount }],
    );
  },
  60_000,
);
