import { waitUntil } from '../../support/processes.js';
import { startDatabase, startService, createUniqueName } from '../../support/service.js';
import { startProxy } from '../../support/tcp-proxy.js';

let database;
beforeAll(async () => (database = await startDatabase()));

describe('with a faulty database connection', () => {
  let service, proxy;

  beforeAll(async () => {
    proxy = await startProxy(database.url);
    service = await startService({
      STANDING_DATABASE_URL: proxy.url,
      STANDING_CHECKPOINT_SECONDS: '3600',
    });
  });
  afterAll(() => service.stop());

  const restoreAgent = (agent) =>
    waitUntil(async () => {
      await service.override(agent, 'restore');
      expect((await service.decide(agent)).relations.authorization).toBe('active');
    }, 80_000);

  it('records a commit once when its response is lost', async () => {
    await service.decide('cut');
    proxy.loseAnswerTo('tool-in-the-cut-commit');
    const { decision_id } = await service.decide('cut', { tool: 'tool-in-the-cut-commit' });
    expect(proxy.hasLostAnswer()).toBe(true);
    expect((await service.events('cut')).slice(1).map(({ id }) => id)).toEqual([decision_id]);
  });

  it.each(['down', 'silent'])(
    'returns 503 while the database is %s, then recovers',
    async (mode) => {
      const agent = createUniqueName();
      const gateway = await service.withKey({ role: 'gateway' });
      await service.decide(agent, { call_id: 'c' });
      proxy.set(mode);
      const replies = await Promise.all([
        service.call(agent),
        service.call(agent, { call_id: 'c' }),
        gateway.call(agent),
        service.get('/v1/health'),
        service.get('/v1/agents'),
      ]);
      expect(replies.map(({ status, headers }) => [status, headers.get('retry-after')])).toEqual(
        Array(5).fill([503, '1']),
      );

      proxy.set('up');
      await waitUntil(() => gateway.decide(agent));
      await service.override(agent, 'suspend');
      await service.override(agent, 'restore');
      await waitUntil(async () =>
        expect((await service.decide(agent)).relations.authorization).toBe('active'),
      );
      expect((await service.get('/v1/audit/verify')).body.whole).toBe(true);
    },
  );

  it('replaces stalled connections for decisions, reads and repairs', async () => {
    await Promise.all([service.override('moved', 'suspend'), service.get('/v1/agents')]);
    proxy.freeze();
    await Promise.all([
      waitUntil(() => service.decide('moved'), 60_000),
      waitUntil(async () => expect((await service.get('/v1/agents')).status).toBe(200), 60_000),
    ]);
    await restoreAgent('moved');
  }, 150_000);

  it("applies repairs after the job worker's LISTEN connection stalls", async () => {
    await waitUntil(
      async () => expect((await service.override('unheard', 'suspend')).status).toBe(200),
      60_000,
    );
    proxy.freezeAt('LISTEN ');
    proxy.set('up');
    await waitUntil(() => expect(proxy.hasFrozen()).toBe(true));
    await restoreAgent('unheard');
  }, 150_000);

  it('starts a new verification after the client of a stalled one disconnects', async () => {
    proxy.freezeAt('REPEATABLE READ');
    const controller = new AbortController();
    const headers = { authorization: `Bearer ${service.adminKey}` };
    const stuck = fetch(`${service.url}/v1/audit/verify`, { headers, signal: controller.signal });
    await waitUntil(() => expect(proxy.hasFrozen()).toBe(true));
    controller.abort();
    await stuck.catch(() => {});
    expect((await service.get('/v1/audit/verify')).body.whole).toBe(true);
  });
});

it('leaves no statement waiting on a lock after its request has failed', async () => {
  const service = await startService({ STANDING_DATABASE_URL: database.url });
  const unlock = await database.hold('LOCK agents');
  expect((await service.get('/v1/agents')).status).toBe(503);
  const [{ now }] = await database.query('SELECT now()::text');
  const waitingSql = `SELECT query FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query_start < $1`;
  await waitUntil(async () => expect(await database.query(waitingSql, [now])).toEqual([]));
  await unlock();
});
