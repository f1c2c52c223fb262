import { gzipSync, zstdCompressSync } from 'node:zlib';
import { choice as choiceOf, noul as noulOf, score, TypeSafeClient } from '@typesafe-ai/sdk';
import { createAsk } from '#jev';
import { waitUntil } from '../../support/processes.js';
import {
  createTestClient,
  startDatabase,
  startService,
  createUniqueName,
} from '../../support/service.js';
import { choice, buildUniqueRequest, noul, startJev } from './setup.js';

let jev, env, database, service, agent;
const askProxy = (body, caller = agent) => caller.post('/v1/systemone', body);
const sendRaw = (body, headers) =>
  fetch(`${service.url}/v1/systemone`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}`, ...headers },
    body,
  });
const secret = `ghp_${'a1B2c3'.repeat(6)}`;

beforeAll(async () => {
  ({ jev, env } = await startJev());
  database = await startDatabase();
  env = { ...env, STANDING_DATABASE_URL: database.url };
  service = await startService(env);
  agent = await service.withKey({ role: 'agent', agent_id: 'coder' });
}, 60_000);
beforeEach(() => jev.reset());

it.each(['', '/v1', '/v1/systemone'])('serves the official SDK at the base "%s"', async (base) => {
  jev.score(() => ({ risky: 0.93, effect: 'destroy', harm: 2 }));
  const sdk = new TypeSafeClient({ apiKey: agent.key, baseURL: service.url + base });
  const { answers } = await sdk.systemOne({
    state: { base, padding: 'long enough to be compressed '.repeat(50) },
    questions: {
      risky: noulOf('Is it risky?'),
      effect: choiceOf('What does it do?', choice.criteria),
      harm: score('How bad?', ['none', 'some', 'severe']),
    },
  });
  expect(answers).toMatchObject({
    risky: { noul: 0.93 },
    effect: { choice: 'destroy' },
    harm: { score: 2 },
  });
  expect((await sdk.models.list()).map(({ name }) => name)).toEqual(['jev-latest', 'jev-preview']);
  expect(jev.requests[0].headers.authorization).toBe(`Bearer ${jev.apiKey}`);
  expect(JSON.stringify(jev.requests)).not.toContain(agent.key);
});

it.each(['/systemone', '/v1/predict'])('responds at %s with a trace id', async (path) => {
  const { body, headers } = await agent.post(path, buildUniqueRequest());
  expect(body).toMatchObject({ governed: null, trace_id: headers.get('x-standing-trace-id') });
  expect(Number(headers.get('x-fuse-latency-ms'))).toBe(body.latency_ms);
});

it('flags uncertain answers, including the boundary values', async () => {
  const nouls = { under: 0.39, low: 0.4, high: 0.6, over: 0.61 };
  const choices = { thin: { read: 57, write: 43 }, enough: { read: 47, write: 32, destroy: 21 } };
  jev.score(() => ({ ...nouls, ...choices }));
  const questions = {
    under: noul,
    low: noul,
    high: noul,
    over: noul,
    thin: choice,
    enough: choice,
  };
  const { body } = await askProxy(buildUniqueRequest({ questions }));
  expect(body.governed).toEqual({
    low: { action: 'ask', noul: 0.4 },
    high: { action: 'ask', noul: 0.6 },
    thin: { action: 'ask', margin: 0.14 },
  });
  expect(body.answers.thin).toMatchObject({
    choice: 'read',
    action: 'ask',
    reason: expect.any(String),
  });
});

it('accepts compressed bodies up to the decompressed size limit', async () => {
  const json = JSON.stringify(buildUniqueRequest());
  const getStatus = async (encoding, body) =>
    (await sendRaw(body, { 'content-encoding': encoding })).status;
  const buildPaddedFrame = (byteCount) => zstdCompressSync(json.padEnd(byteCount));
  expect(await getStatus('zstd', buildPaddedFrame(8 * 1024 * 1024))).toBe(200);
  expect(await getStatus('zstd', buildPaddedFrame(8 * 1024 * 1024 + 1))).toBe(400);
  expect(await getStatus('zstd', buildPaddedFrame(0).subarray(0, -1))).toBe(400);
  expect(await getStatus('zstd', Buffer.concat([buildPaddedFrame(0), Buffer.from('xx')]))).toBe(
    400,
  );
  expect(await getStatus('zstd', json)).toBe(400);
  expect(await getStatus('gzip', gzipSync(json))).toBe(200);
  expect(await getStatus('gzip', gzipSync(json.padEnd(9 * 1024 * 1024)))).toBe(413);
  expect(await getStatus('br', json)).toBe(415);
});

it('rejects invalid bodies and unauthorized keys without calling Jev', async () => {
  const source = await service.withKey({ role: 'source', source: 'scanner', reliability: 0.5 });
  expect(await askProxy(buildUniqueRequest({ questions: {} }))).toMatchObject({
    status: 422,
    body: { detail: 'questions: needs a question or more' },
  });
  expect((await askProxy(buildUniqueRequest({ questions: { [secret]: noul } }))).status).toBe(422);
  expect((await askProxy(buildUniqueRequest(), source)).status).toBe(403);
  expect(
    (await askProxy(buildUniqueRequest(), createTestClient(service.url, jev.apiKey))).status,
  ).toBe(401);
  expect(jev.requests).toEqual([]);
});

it('redacts secrets before sending or storing', async () => {
  const questions = {
    q: { type: 'choice', instructions: secret, criteria: { password: 'Login', other: secret } },
  };
  const request = buildUniqueRequest({ state: { token: secret }, questions });
  expect((await askProxy(request)).status).toBe(200);
  await createAsk({ apiKey: jev.apiKey, baseUrl: jev.url })(request);
  expect(jev.requests.map(({ body }) => body.questions.q.criteria.password)).toEqual([
    'Login',
    'Login',
  ]);
  const stored = await database.query('SELECT body, text FROM ledger');
  expect(JSON.stringify([jev.requests, stored, service.output])).not.toContain(secret);
});

it('makes one upstream call for 100 identical requests, and records each', async () => {
  jev.fail({ delayMs: 300 });
  const request = buildUniqueRequest();
  const replies = await Promise.all(Array.from({ length: 100 }, () => askProxy(request)));
  const ids = replies.map(({ body }) => body.trace_id);
  expect(await database.query('SELECT FROM ledger WHERE id = ANY($1)', [ids])).toHaveLength(100);
  expect(jev.requests).toHaveLength(1);
  expect((await askProxy({ ...request, model: 'jev-1.13.0' })).body.cached).toBe(false);
});

it.each([
  ['rate_limited_for_a_minute', 429],
  ['overloaded', 529],
  ['cut_connection', 502],
  ['out_of_range', 502],
  ['missing_answer', 502],
])('reports %s as %i, records it and does not cache it', async (fault, status) => {
  const request = buildUniqueRequest();
  jev.fail(fault, 1);
  const failed = await askProxy(request);
  expect(failed.status).toBe(status);
  if (status === 429) {
    expect([failed.headers.get('retry-after'), failed.body]).toEqual([
      '60',
      { detail: 'Rate limit exceeded' },
    ]);
  }
  const trace = await agent.get(`/v1/traces/${failed.headers.get('x-standing-trace-id')}`);
  expect(trace.body).toMatchObject({ action: 'error', confidence: null, decision_value: null });
  expect(await askProxy(request)).toMatchObject({ status: 200, body: { cached: false } });
});

describe('a second replica with STANDING_PROXY_OWN_KEYS', () => {
  let replica;
  beforeAll(async () => {
    replica = await startService({
      ...env,
      STANDING_PROXY_OWN_KEYS: 'true',
      STANDING_PROXY_CALLS_PER_MINUTE: '6',
    });
  }, 60_000);

  it('shares cached answers, but not across upstream keys', async () => {
    const request = buildUniqueRequest();
    const countCachedAnswers = async () =>
      (await database.query('SELECT FROM cached_answers')).length;
    const before = await countCachedAnswers();
    await askProxy(request);
    await waitUntil(async () => expect(await countCachedAnswers()).toBeGreaterThan(before));
    expect((await askProxy(request, replica)).body.cached).toBe(true);
    expect((await askProxy(request, createTestClient(replica.url, 'another-key'))).status).toBe(
      401,
    );
    expect(jev.requests.map(({ headers }) => headers.authorization)).toEqual([
      `Bearer ${jev.apiKey}`,
      'Bearer another-key',
    ]);
  });

  it('forwards a Jev key but never a Standing key, and only on proxy routes', async () => {
    const passthroughCaller = createTestClient(replica.url, jev.otherKey);
    expect(
      (await askProxy(buildUniqueRequest(), createTestClient(replica.url, 'stk_revoked'))).status,
    ).toBe(401);
    expect((await passthroughCaller.get('/v1/traces')).status).toBe(401);
    expect(jev.requests).toEqual([]);
    expect((await askProxy(buildUniqueRequest(), passthroughCaller)).status).toBe(200);
    expect(jev.requests[0].headers.authorization).toBe(`Bearer ${jev.otherKey}`);
  });

  it("keeps judging calls when the proxy's circuit is open and its quota is exhausted", async () => {
    jev.fail('server_error', 5);
    const statuses = [];
    for (let n = 0; n < 7; n++)
      statuses.push((await askProxy(buildUniqueRequest(), replica)).status);
    expect(statuses).toEqual([500, 500, 500, 500, 500, 503, 429]);
    expect((await replica.decide(createUniqueName())).decision).toBe('allow');
    expect(jev.requests).toHaveLength(6);
  });
});
