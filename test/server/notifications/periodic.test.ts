import { migrateDatabase } from '../../../apps/server/src/platform/database/migrate.js';
import { JobQueue } from '../../../apps/server/src/jobs/job-queue.js';
import { createLogger } from '../../../apps/server/src/platform/log.js';
import { registerCleanup, waitUntil, findFreePort } from '../../support/processes.js';
import { describeWithRedis, startRedis } from '../../support/redis.js';
import { startDatabase } from '../../support/service.js';

async function expectOneRunPerPeriod(runtime) {
  const runs = [];
  const replicas = [1, 2].map(() => new JobQueue({ ...runtime, log: createLogger('silent') }));
  for (const replica of replicas) {
    await replica.open(async ({ name }) => void runs.push(name));
    registerCleanup(() => replica.close());
  }
  const countRuns = (name) => runs.filter((run) => run === name).length;
  await waitUntil(async () => {
    for (const replica of replicas) {
      await replica.addPeriodic('hourly', 3_600_000);
      await replica.addPeriodic('often', 200);
    }
    expect(countRuns('often')).toBeGreaterThanOrEqual(3);
  });
  expect(countRuns('hourly')).toBe(1);
}

it('runs a periodic job once per period across replicas', async () => {
  const { url } = await startDatabase();
  await migrateDatabase(url, { hasJobs: true });
  await expectOneRunPerPeriod({ settings: {}, databaseUrl: url });
});

describeWithRedis('on Redis', () => {
  it('runs a periodic job once per period across replicas', async () => {
    const port = await findFreePort();
    await startRedis(port);
    await expectOneRunPerPeriod({ settings: { redisUrl: `redis://127.0.0.1:${port}` } });
  });
});
