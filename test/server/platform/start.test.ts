import {
  waitUntil,
  spawnProcess,
  standingBin,
  createTempDirectory,
} from '../../support/processes.js';
import { startDatabase, startService, createUniqueName } from '../../support/service.js';
import { startProxy } from '../../support/tcp-proxy.js';

let cluster, url;
beforeAll(async () => (cluster = await startDatabase()));
beforeEach(async () => {
  const name = createUniqueName('empty');
  await cluster.query(`CREATE DATABASE "${name}"`);
  url = Object.assign(new URL(cluster.url), { pathname: name }).href;
});

const buildExitPattern = (cause) =>
  new RegExp(`^standing serve ended: (\\{.*\\n)*${cause}: [^:]*\\n$`);

it.each([
  ["Standing's migrations", 'CREATE TABLE ledger'],
  ["the job queue's migrations", 'CREATE SCHEMA IF NOT EXISTS "bullmq"'],
  ['the modules', 'INSERT INTO policies'],
  ["the job queue's start", 'search_path = bullmq'],
])('reports the cause when the connection drops during %s', async (_, statement) => {
  const proxy = await startProxy(url);
  proxy.loseAnswerTo(statement);
  await expect(startService({ STANDING_DATABASE_URL: proxy.url })).rejects.toThrow(
    buildExitPattern('Lost the database while starting'),
  );
});

it('reports the cause when the connection stalls at startup', async () => {
  const proxy = await startProxy(url);
  proxy.freezeAt('SHOW server_encoding');
  await expect(startService({ STANDING_DATABASE_URL: proxy.url })).rejects.toThrow(
    buildExitPattern('Cannot connect to the database'),
  );
});

it('SIGTERM aborts a migration, and the next start completes it', async () => {
  const proxy = await startProxy(url);
  proxy.freezeAt('CREATE TABLE webhook');
  const env = { STANDING_HOME: createTempDirectory(), STANDING_DATABASE_URL: proxy.url };
  const stuck = spawnProcess(process.execPath, [standingBin, 'serve'], { env });
  await waitUntil(() => expect(proxy.hasFrozen()).toBe(true));
  expect(await stuck.stop()).toMatchObject({ code: 0, stderr: '' });
  expect((await (await startService(env)).decide('coder')).state_version).toBe(1);
});

it('applies repairs when the database URL has an options parameter', async () => {
  const withOptions = new URL(url);
  withOptions.searchParams.set('options', '-c work_mem=8MB');
  const service = await startService({ STANDING_DATABASE_URL: withOptions.href });
  await service.override('coder', 'suspend');
  await service.override('coder', 'restore');
  await waitUntil(async () => expect((await service.events('coder')).at(-1).type).toBe('repair'));
});

describe('on a database that is up to date', () => {
  let env;
  beforeAll(async () => {
    env = { STANDING_DATABASE_URL: cluster.url };
    await (await startService(env)).stop();
  });

  it('starts while a backup holds its locks', async () => {
    const unlock = await cluster.hold(
      'LOCK ledger, standing_migrations, bullmq.migration IN ACCESS SHARE MODE',
    );
    const service = await startService(env);
    expect((await service.decide('coder')).state_version).toBe(1);
    await Promise.all([service.stop(), unlock()]);
  });

  it('resets the transaction id of every notification from a restored dump', async () => {
    await cluster.query(
      `INSERT INTO notices (transaction_id, type, agent_id, scope, at, event_id, about)
       SELECT '999999999', 'repaired', 'coder', 'default', $1, gen_random_uuid(), gen_random_uuid()
       FROM generate_series(1, 45000)`,
      [Date.now()],
    );
    await (await startService(env)).stop();
    expect(
      await cluster.query('SELECT transaction_id, count(*)::int FROM notices GROUP BY 1'),
    ).toContainEqual({ transaction_id: '1', count: 45_000 });
  });

  it('fails to start if a newer release has migrated it', async () => {
    await cluster.query(`INSERT INTO standing_migrations (timestamp, name) VALUES (1, 'Later')`);
    await expect(startService(env)).rejects.toThrow('A newer release of Standing');
  });
});
