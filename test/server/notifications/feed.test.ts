import pg from 'pg';
import { StandingClient } from '#client';
import { waitUntil, findFreePort, spawnProcess, standingBin } from '../../support/processes.js';
import {
  breachScores,
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';

const heldCall = { scores: { destructive: 0.9 } };
let database, env, service, notices, agent, cursor;
beforeAll(async () => {
  database = await startDatabase();
  env = {
    ...(await startScriptedJev()).env,
    STANDING_DATABASE_URL: database.url,
    STANDING_PORT: `${await findFreePort()}`,
    STANDING_ADMIN_KEY: 'test-admin-key',
  };
  service = await startService(env);
  ({ notices } = new StandingClient({ url: service.url, key: service.adminKey }));
});
beforeEach(async () => {
  agent = createUniqueName();
  cursor = (await notices.list()).next;
});

async function readItems(count, { from = notices, limit } = {}) {
  const items = [];
  while (items.length < count) {
    const page = await from.list({ cursor, limit, wait_seconds: 5 });
    expect(page.items).not.toEqual([]);
    items.push(...page.items.filter(({ agent_id }) => agent_id.startsWith(agent)));
    cursor = page.next;
  }
  return items;
}

it('lists a pending review, a breach (once) and its repair across pages', async () => {
  const asked = await service.decide(agent, heldCall);
  const { decision_id } = await service.decide(agent, { scores: breachScores });
  await service.override(agent, 'restore');
  expect(await readItems(3, { limit: 1 })).toMatchObject([
    { type: 'review_waiting', review_id: asked.decision_id, tool: 'deploy' },
    { type: 'suspended', decision_id, review_id: decision_id },
    { type: 'restored', by: expect.any(String), next_steps: [] },
  ]);
  expect((await notices.list({ wait_seconds: 0.3 })).items).toEqual([]);
});

it('wakes every long-poll request', async () => {
  const waiting = Array.from({ length: 50 }, () => notices.list({ cursor, wait_seconds: 20 }));
  await service.override(agent, 'suspend');
  for (const { items } of await Promise.all(waiting)) {
    expect(items).toMatchObject([{ type: 'suspended', agent_id: agent, review_id: null }]);
  }
});

it('does not skip a notification from a slow transaction', async () => {
  await service.override(agent, 'suspend');
  await readItems(1);
  const slow = new pg.Client(database.url);
  await slow.connect();
  await slow.query('BEGIN');
  await slow.query(
    `INSERT INTO notices (type, agent_id, scope, at, event_id, about)
     SELECT type, agent_id, 'slow', at, event_id, about FROM notices WHERE agent_id = $1`,
    [agent],
  );
  await service.override(agent, 'suspend', { scope: 'fast' });
  const early = await notices.list({ cursor, wait_seconds: 0.5 });
  await slow.query('COMMIT');
  await slow.end();
  expect(early.items).toEqual([]);
  cursor = early.next;
  expect((await readItems(2)).map(({ scope }) => scope)).toEqual(['slow', 'fast']);
});

it("filters by the key's scopes, and rejects an agent key", async () => {
  const { key } = await service.withKey({ role: 'reviewer', scopes: ['repo:*'] });
  for (const scope of ['other', 'repo:shop']) await service.override(agent, 'suspend', { scope });
  const from = new StandingClient({ url: service.url, key }).notices;
  expect(await readItems(1, { from })).toMatchObject([{ scope: 'repo:shop' }]);
  const own = await service.withKey({ role: 'agent', agent_id: agent });
  expect((await own.get('/v1/notices')).status).toBe(403);
});

it.each([
  ['cursor=7', 400, 'cursor'],
  ['wait_seconds=31', 400, '30 seconds'],
  ['cursor=999999999999-1', 409, 'another database'],
])('rejects the query %s', async (query, status, cause) => {
  const { body } = await service.get(`/v1/notices?${query}`);
  expect(body).toMatchObject({ status, detail: expect.stringContaining(cause) });
});

it('ends long polls on shutdown; `standing watch` reconnects, and old notifications are pruned', async () => {
  const watchers = [[], ['--json']].map((options) =>
    spawnProcess(process.execPath, [standingBin, 'watch', ...options], {
      env: { STANDING_HOME: service.home, STANDING_KEY: service.adminKey },
    }),
  );
  const waitForOutput = (stream, text) =>
    waitUntil(() => watchers.forEach(({ output }) => expect(output[stream]).toContain(text)));
  await waitForOutput('stderr', 'Watching');
  await service.decide(agent, { input: { command: 'ship \u001b[2J', scores: breachScores } });
  await readItems(1);
  const waiting = service.get(`/v1/notices?cursor=${cursor}&wait_seconds=30`);
  await waitForOutput('stdout', `standing override restore ${agent} --scope default`);
  expect((await service.stop()).code).toBe(0);
  expect(await waiting).toMatchObject({ status: 200, body: { items: [] } });
  await waitForOutput('stderr', 'Waiting for it');

  await database.query('UPDATE notices SET at = 0 WHERE agent_id <> $1', [agent]);
  // Clears BullMQ's deduplication record, so that the hourly job runs again.
  await database.query('DROP SCHEMA bullmq CASCADE');
  service = await startService({ ...env, STANDING_HOME: service.home });
  await service.override(agent, 'restore');
  await waitForOutput('stdout', `${agent} is restored`);
  const [text, json] = watchers.map(({ output }) => output.stdout);
  expect(text).toContain('deploy: ship \\u{1b}[2J');
  const lines = json.trim().split('\n');
  expect(lines.map((line) => JSON.parse(line).type)).toEqual(['suspended', 'restored']);
  await waitUntil(async () =>
    expect(await database.query('SELECT DISTINCT agent_id FROM notices')).toEqual([
      { agent_id: agent },
    ]),
  );
});
