import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Redis } from 'ioredis';
import { Webhook } from 'standardwebhooks';
import {
  registerCleanup,
  waitUntil,
  findFreePort,
  runStanding,
  createTempDirectory,
} from '../../support/processes.js';
import { describeWithRedis, startRedis } from '../../support/redis.js';
import {
  breachScores,
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';

async function startReceiver() {
  const receiver = { requests: [], answer: (response) => response.end() };
  const server = createServer(async (request, response) => {
    const { url, headers } = request;
    receiver.requests.push({ url, headers, body: await text(request), at: Date.now() });
    receiver.answer(response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  registerCleanup(() => server.close().closeAllConnections());
  receiver.url = `http://127.0.0.1:${server.address().port}/private-path`;
  receiver.about = (agent) => receiver.requests.filter(({ body }) => body.includes(agent));
  receiver.got = (agent, count) =>
    waitUntil(() => {
      expect(receiver.about(agent).length).toBeGreaterThanOrEqual(count);
      return receiver.about(agent);
    });
  return receiver;
}

const readSecret = ({ home }) => readFileSync(join(home, 'webhook.secret'), 'utf8').trim();
const verifyMessage = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);
const getMessageIds = (requests) => new Set(requests.map(({ headers }) => headers['webhook-id']));

let database, receiver, env, service, agent;
beforeAll(async () => {
  [database, receiver] = await Promise.all([startDatabase(), startReceiver()]);
  env = { ...(await startScriptedJev()).env, STANDING_DATABASE_URL: database.url };
  const earlier = await startService(env);
  await earlier.override('from-before', 'suspend');
  await earlier.stop();
  env.STANDING_WEBHOOK_URL = receiver.url;
});
beforeEach(() => {
  agent = createUniqueName();
  receiver.answer = (response) => response.end();
});

const waitForEmptyOutbox = () =>
  waitUntil(async () =>
    expect(
      await database.query(
        `SELECT FROM notices WHERE send_at IS NOT NULL AND type IN ('suspended', 'review_waiting')`,
      ),
    ).toEqual([]),
  );

describe('on PostgreSQL', () => {
  beforeAll(async () => (service = await startService(env)));
  afterAll(() => service.stop());

  it('sends one signed message per review and per breach, and none from before it was enabled', async () => {
    await service.decide(agent, { scores: { destructive: 0.9 } });
    await service.decide(agent, { scores: breachScores });
    await waitForEmptyOutbox();
    const messages = receiver.requests.map((request) =>
      verifyMessage(readSecret(service), request),
    );
    expect(messages.map(({ type, data }) => `${type} ${data.agent_id}`).sort()).toEqual([
      `review_waiting ${agent}`,
      `suspended ${agent}`,
    ]);
  });

  it('retries with back-off and the same id, follows no redirect, and does not log the URL', async () => {
    const statuses = [307, 500, 200];
    receiver.answer = (response) =>
      response.writeHead(statuses.shift(), { location: '/elsewhere' }).end();
    await service.override(agent, 'suspend');
    await waitForEmptyOutbox();
    const attempts = receiver.about(agent);
    expect(attempts.map(({ url }) => url)).toEqual(Array(3).fill('/private-path'));
    expect(getMessageIds(attempts).size).toBe(1);
    expect(attempts[2].at - attempts[1].at).toBeGreaterThanOrEqual(2_000);
    expect(service.output.stderr).toContain('HTTP 307');
    expect(service.output.stderr).not.toContain('private-path');
  });

  it('applies repairs while the endpoint hangs, and redelivers after SIGKILL', async () => {
    receiver.answer = () => {};
    const agents = Array.from({ length: 20 }, (_, n) => `${agent}-${n}`);
    await Promise.all(agents.map((id) => service.override(id, 'suspend')));
    const hanging = await receiver.got(agent, 8);
    expect((await service.override(agents[0], 'restore')).body.status).toBe('applied');
    const secret = readSecret(service);
    await service.stop('SIGKILL');
    receiver.requests.length = 0;
    receiver.answer = (response) => response.end();
    service = await startService(env);
    await waitForEmptyOutbox();
    const sent = receiver.about(agent);
    expect(sent.map((one) => verifyMessage(secret, one).data.agent_id).sort()).toEqual(
      agents.sort(),
    );
    expect([...getMessageIds(sent)]).toEqual(expect.arrayContaining([...getMessageIds(hanging)]));
    expect(readSecret(service)).toBe(secret);
  });
});

describeWithRedis('on Redis, for Slack', () => {
  const secret = `whsec_${Buffer.alloc(24, 7).toString('base64')}`;
  let redis;
  beforeAll(async () => {
    const port = await findFreePort();
    await startRedis(port);
    redis = new Redis(port, '127.0.0.1');
    registerCleanup(() => redis.disconnect());
    service = await startService({
      ...env,
      STANDING_REDIS_URL: `redis://127.0.0.1:${port}`,
      STANDING_WEBHOOK_SECRET: secret,
      STANDING_WEBHOOK_FORMAT: 'Slack',
    });
  });

  it('sends agent text as escaped, redacted plain text', async () => {
    const token = `ghp_${'a1B2c3'.repeat(6)}`;
    await service.decide(`${agent} <!channel>`, {
      scope: token,
      input: { command: `ship <http://127.0.0.1/|here> ${token}`, scores: breachScores },
    });
    const [request] = await receiver.got(agent, 1);
    const { text, blocks } = verifyMessage(secret, request);
    expect(text).toBe('Standing: an agent is suspended');
    expect(new Set(blocks.map((block) => block.text.type))).toEqual(new Set(['plain_text']));
    expect(request.body).toContain('&lt;!channel&gt; is suspended');
    expect(request.body).not.toMatch(/[<>]|a1B2c3/);
  });

  it('delivers each message once after a Redis flush', async () => {
    const pendingResponses = [];
    receiver.answer = (response) => pendingResponses.push(response);
    await Promise.all(Array.from({ length: 12 }, (_, n) => service.override(agent + n, 'suspend')));
    await receiver.got(agent, 8);
    await redis.flushall();
    receiver.answer = (response) => response.end();
    for (const response of pendingResponses) response.end();
    await waitForEmptyOutbox();
    expect(getMessageIds(receiver.about(agent)).size).toBe(12);
    expect(receiver.about(agent)).toHaveLength(12);
  });
});

it.each([
  ['STANDING_WEBHOOK_SECRET', 'hunter2'],
  ['STANDING_WEBHOOK_URL', 'http://me:hunter2@127.0.0.1/'],
  ['STANDING_WEBHOOK_FORMAT', 'teams'],
])('fails to start with an invalid %s', async (name, value) => {
  const { code, stderr } = await runStanding(['serve'], {
    env: { STANDING_HOME: createTempDirectory(), STANDING_PORT: '0', [name]: value },
  });
  expect([code, stderr]).toEqual([1, expect.stringContaining(name)]);
  expect(stderr).not.toContain('hunter2');
});
