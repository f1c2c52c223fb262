import { setTimeout as sleep } from 'node:timers/promises';
import { waitUntil, findFreePort } from '../../support/processes.js';
import { describeWithRedis, startRedis } from '../../support/redis.js';
import {
  breachScores,
  createTestClient,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';

function testReplicas(startJobs) {
  let replicas, jev;
  beforeAll(async () => {
    const [database, scripted, jobs] = await Promise.all([
      startDatabase(),
      startScriptedJev(),
      startJobs(),
    ]);
    jev = scripted.jev;
    const env = { ...scripted.env, ...jobs, STANDING_DATABASE_URL: database.url };
    replicas = await Promise.all([1, 2, 3].map(() => startService(env)));
  }, 120_000);
  afterAll(() => Promise.all(replicas.map((replica) => replica.stop())));
  const runOnEach = (work) => Promise.all(replicas.map(work));

  it('start concurrently on an empty database, and each serves any agent', async () => {
    const before = await runOnEach((replica, n) => replica.decide('coder', { input: { n } }));
    expect(before.map(formatVerdict)).toEqual(Array(3).fill('allow clear'));
    await replicas[0].decide('coder', { scores: breachScores });
    const after = await runOnEach((replica) => replica.decide('coder'));
    expect(after.map(formatVerdict)).toEqual(Array(3).fill('deny authorization_suspended'));
    await replicas[1].override('coder', 'restore');
    await waitUntil(async () => expect((await replicas[2].decide('coder')).decision).toBe('allow'));
  });

  it('all reject a cached key after its revocation returns', async () => {
    const { id, key } = await replicas[0].withKey({ role: 'admin' });
    const getStatuses = () =>
      runOnEach(async ({ url }) => (await createTestClient(url, key).get('/v1/keys')).status);
    expect(await getStatuses()).toEqual([200, 200, 200]);
    let hasReturned = false;
    const revoked = replicas[1]
      .send('DELETE', `/v1/keys/${id}`, {})
      .finally(() => (hasReturned = true));
    while (!hasReturned) await getStatuses();
    expect((await revoked).status).toBe(200);
    expect(await getStatuses()).toEqual([401, 401, 401]);
  });

  it('all apply the back-off that one received from Jev, and return ask during it', async () => {
    jev.fail('rate_limited_for_a_minute', 1);
    expect(formatVerdict(await replicas[0].decide('first'))).toBe('ask judge_unavailable');
    const requestCount = jev.requests.length;
    // A replica waits for the shared back-off only if its last sync is over 1 s old.
    await sleep(1_100);
    const held = await runOnEach((replica, n) => replica.decide(`later-${n}`));
    expect(held.map(formatVerdict)).toEqual(Array(3).fill('ask judge_unavailable'));
    expect(held[2].reason.message).toContain('rate_limited');
    const question = { state: 'A note', questions: { q: { type: 'noul', instructions: 'Long?' } } };
    const proxied = await replicas[2].post('/v1/systemone', question);
    expect(proxied.status).toBe(429);
    expect(Number(proxied.headers.get('retry-after'))).toBeGreaterThan(30);
    expect(jev.requests).toHaveLength(requestCount);
  });
}

describe('replicas on PostgreSQL alone', () => testReplicas(() => ({})));

describeWithRedis('replicas with Redis', () =>
  testReplicas(async () => {
    const port = await findFreePort();
    await startRedis(port);
    return { STANDING_REDIS_URL: `redis://127.0.0.1:${port}` };
  }),
);
