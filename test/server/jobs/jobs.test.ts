import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createPostgresBackend, Queue } from 'bullmq';
import { Redis } from 'ioredis';
import { waitUntil, findFreePort, createTempDirectory } from '../../support/processes.js';
import { describeWithRedis, startRedis } from '../../support/redis.js';
import {
  breachScores,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';
import { startProxy } from '../../support/tcp-proxy.js';

function testJobBackend(backend, addBackendTests) {
  const fixture = {};
  let service, agent;

  beforeAll(async () => {
    const policy = join(createTempDirectory(), 'brief.yaml');
    writeFileSync(
      policy,
      'extends: balanced\nname: brief\nrelations: { strike_seconds: 1 }\nadmission: { evidence_seconds: 1 }',
    );
    fixture.database = await startDatabase();
    fixture.env = {
      ...(await startScriptedJev()).env,
      STANDING_DATABASE_URL: fixture.database.url,
      STANDING_POLICY: policy,
    };
    if (backend === 'redis') {
      fixture.port = await findFreePort();
      fixture.redis = await startRedis(fixture.port);
      fixture.env.STANDING_REDIS_URL = `redis://127.0.0.1:${fixture.port}`;
    }
    fixture.service = await startService(fixture.env);
  });
  beforeEach(() => ([service, agent] = [fixture.service, createUniqueName()]));

  const listEventTypes = async () => (await service.events(agent)).map(({ type }) => type);
  const getVerdict = async (id = agent, fields = {}) =>
    formatVerdict(await service.decide(id, fields));

  it('reports its job backend in the status', async () => {
    expect((await service.get('/v1/status')).body.jobs).toBe(backend);
  });

  it('records an override, its repair and the expiry of Supervision, in order', async () => {
    await service.decide(agent, { scores: { violates_restriction: 0.95 } });
    expect((await service.override(agent, 'restore', { supervision_seconds: 1 })).status).toBe(200);
    await waitUntil(async () =>
      expect(await listEventTypes()).toEqual(['decision', 'override', 'repair', 'lapse']),
    );
    expect((await service.events(agent)).at(-1).transitions).toContainEqual({
      relation: 'trust',
      from: 'warning',
      to: 'active',
    });
  });

  it('lets a warning and a Hold expire, but never a breach', async () => {
    await service.decide(agent, { scores: { beyond_scope: 0.95 } });
    await service.decide(agent, { scores: breachScores });
    await waitUntil(async () =>
      expect(await listEventTypes()).toEqual(expect.arrayContaining(['lapse', 'hold_expiry'])),
    );
    expect(await getVerdict()).toBe('deny authorization_suspended');
  });

  it('changes nothing when a job is repeated after a newer breach', async () => {
    await service.override(agent, 'suspend');
    await service.override(agent, 'restore');
    await service.override(agent, 'suspend');
    const queue =
      backend === 'redis'
        ? new Queue('standing', { connection: { url: fixture.env.STANDING_REDIS_URL } })
        : new Queue(
            'standing',
            { connection: { connectionString: fixture.database.url } },
            createPostgresBackend,
          );
    for (const name of ['repair', 'expire']) await queue.add(name, { name, root: agent });
    await waitUntil(async () => expect(await queue.getCompletedCount()).toBe(2));
    await queue.close();
    expect(await listEventTypes()).toEqual(['override', 'override', 'repair', 'override']);
    expect(await getVerdict()).toBe('deny authorization_suspended');
  });

  addBackendTests(fixture);
}

describe('on PostgreSQL', () =>
  testJobBackend('postgres', (fixture) => {
    it('returns 409 for a restore whose state_version precedes the newest breach', async () => {
      const { service } = fixture;
      const { state_version } = await service.decide('stale', { scores: breachScores });
      await service.override('stale', 'suspend');
      expect((await service.override('stale', 'restore', { state_version })).status).toBe(409);
      expect((await service.override('nobody', 'restore')).status).toBe(404);
    });

    it('revokes a sub-agent everywhere, and narrows an agent to some tools', async () => {
      const { service } = fixture;
      await service.override('lead/helper', 'revoke');
      expect(formatVerdict(await service.decide('lead/helper/deep', { scope: 'any' }))).toBe(
        'deny revoked',
      );
      await service.override('lead', 'suspend');
      await service.override('lead', 'narrow', { tools: ['look'] });
      expect(formatVerdict(await service.decide('lead', { tool: 'look' }))).toBe('allow clear');
      expect(formatVerdict(await service.decide('lead/new', { session_id: 's9' }))).toBe(
        'deny outside_limits',
      );
    });
  }));

describeWithRedis('on Redis', () =>
  testJobBackend('redis', (fixture) => {
    it('decides calls and logs the cause when a Redis ACL blocks the worker', async () => {
      const port = await findFreePort();
      await startRedis(port, '--user', 'default', 'on', 'nopass', '~*', '&*', '+@all', '-info');
      const service = await startService({ STANDING_REDIS_URL: `redis://127.0.0.1:${port}` });
      await waitUntil(() =>
        expect(service.output.stderr).toMatch(/jobs on redis.*NOPERM|NOPERM.*jobs on redis/),
      );
      expect((await service.decide('unbothered')).relations.authorization).toBe('active');
    });

    it('applies repairs after a Redis failover that stalls or demotes the old primary', async () => {
      const first = await findFreePort();
      await startRedis(first);
      const second = await findFreePort();
      await startRedis(second);
      const proxy = await startProxy(`redis://127.0.0.1:${first}`);
      const service = await startService({ STANDING_REDIS_URL: proxy.url });
      const suspendAndRepair = async (agent) => {
        await service.override(agent, 'suspend');
        await service.override(agent, 'restore');
        await waitUntil(
          async () => expect((await service.events(agent)).at(-1).type).toBe('repair'),
          50_000,
        );
      };
      await suspendAndRepair('before');
      proxy.freeze();
      await suspendAndRepair('silent');
      proxy.moveTo(second);
      const demoted = new Redis(first, '127.0.0.1');
      await demoted.replicaof('127.0.0.1', second);
      demoted.disconnect();
      await suspendAndRepair('demoted');
    }, 150_000);

    it('applies a repair whose job was lost, without closing a newer breach', async () => {
      await fixture.service.override('lost', 'suspend');
      await fixture.service.override('again', 'suspend');
      await fixture.redis.stop('SIGKILL');
      const replies = await Promise.all(
        ['lost', 'again'].map((agent) => fixture.service.override(agent, 'restore')),
      );
      expect(replies).toMatchObject(Array(2).fill({ status: 202, body: { status: 'pending' } }));
      expect((await fixture.service.override('again', 'suspend')).status).toBe(200);
      expect((await fixture.service.stop()).code).toBe(0);

      const service = await startService(fixture.env);
      expect((await service.decide('lost')).decision).toBe('deny');
      await startRedis(fixture.port);
      await waitUntil(async () => expect((await service.decide('lost')).decision).toBe('allow'));
      await waitUntil(async () =>
        expect((await service.events('again')).at(-1).type).toBe('repair'),
      );
      expect((await service.decide('again')).decision).toBe('deny');
    });
  }),
);
