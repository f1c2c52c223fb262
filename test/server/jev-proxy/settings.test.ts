import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { readPolicy } from '#policy';
import { loadSettings } from '../../../libs/config/src/server-settings.js';
import { waitUntil, createTempDirectory } from '../../support/processes.js';
import { startDatabase, startService } from '../../support/service.js';
import { buildUniqueRequest, startJev } from './setup.js';

it('rejects a STANDING_JEV_URL that points at the service', () => {
  const env = { STANDING_HOME: createTempDirectory(), STANDING_PORT: '7500' };
  const createLoader = (url) => () => loadSettings({ ...env, STANDING_JEV_URL: url });
  expect(createLoader('http://localhost:7500/v1')).toThrow('points at this service itself');
  expect(createLoader('http://localhost:7501')).not.toThrow();
});

it('returns 508 for a request that loops back through a TCP relay', async () => {
  const relay = createServer((socket) => {
    const upstream = connect(Number(new URL(service.url).port), '127.0.0.1');
    socket
      .on('error', () => {})
      .pipe(upstream.on('error', () => {}))
      .pipe(socket);
  });
  await once(relay.listen(0, '127.0.0.1').unref(), 'listening');
  const service = await startService({
    TYPESAFE_API_KEY: 'dummy',
    STANDING_JEV_URL: `http://127.0.0.1:${relay.address().port}`,
  });
  expect(await service.post('/v1/systemone', buildUniqueRequest())).toMatchObject({
    status: 508,
    body: { detail: expect.stringContaining('pointed at itself') },
  });
  expect(await service.get('/readyz')).toMatchObject({ status: 503, body: { ready: false } });
  relay.close();
}, 60_000);

describe('with jev.off_in_scopes and a 1 s cache TTL', () => {
  let jev, database, service;
  beforeAll(async () => {
    const started = await startJev();
    ({ jev } = started);
    database = await startDatabase();
    const policy = join(createTempDirectory(), 'policy.yaml');
    const [source] = readPolicy('balanced');
    writeFileSync(policy, source.replace('off_in_scopes: []', "off_in_scopes: ['repo:secret*']"));
    service = await startService({
      ...started.env,
      STANDING_DATABASE_URL: database.url,
      STANDING_POLICY: policy,
      STANDING_PROXY_CACHE_SECONDS: '1',
    });
  }, 60_000);

  it.each([
    [undefined, undefined, 200],
    [undefined, 'repo:secrets', 403],
    [['repo:shop'], undefined, 200],
    [['repo:shop'], 'repo:other', 403],
    [['repo:*'], undefined, 403],
    [['repo:*'], 'repo:shop', 200],
  ])('a key bound to %j that names the scope %s gets %i', async (scopes, scope, status) => {
    jev.reset();
    const { key } = await service.withKey({ role: 'gateway', scopes });
    const reply = await fetch(`${service.url}/v1/systemone`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, ...(scope && { 'x-standing-scope': scope }) },
      body: JSON.stringify(buildUniqueRequest()),
    });
    expect([reply.status, jev.requests.length]).toEqual([status, status === 200 ? 1 : 0]);
  });

  it('deletes expired answers in a periodic job', async () => {
    const request = buildUniqueRequest();
    const listCachedAnswers = () => database.query('SELECT FROM cached_answers');
    await service.post('/v1/systemone', request);
    // Writes are batched, so answers from earlier tests may be flushed with this one.
    await waitUntil(async () => expect(await listCachedAnswers()).not.toEqual([]));
    await waitUntil(async () => expect(await listCachedAnswers()).toEqual([]));
    expect((await service.post('/v1/systemone', request)).body.cached).toBe(false);
  }, 30_000);
});
