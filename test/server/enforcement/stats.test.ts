import { waitUntil } from '../../support/processes.js';
import {
  breachScores,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';

let database, env, service;
beforeAll(async () => {
  database = await startDatabase();
  env = { ...(await startScriptedJev()).env, STANDING_DATABASE_URL: database.url };
  service = await startService(env);
}, 120_000);

const fetchStats = async (period) => (await service.get(`/v1/stats?period=${period}`)).body;

test('counts each decision once across replicas, and flushes counts on shutdown', async () => {
  expect((await fetchStats('day')).latency_ms).toEqual({ p50: null, p95: null, p99: null });
  const replica = await startService(env);
  await replica.decide('coder', { scores: breachScores });
  await waitUntil(async () => expect((await fetchStats('hour')).totals.deny).toBe(1));
  await replica.decide('coder');
  await replica.stop();
  for (let sent = 0; sent < 3; sent += 1) await service.decide('steady', { call_id: 'retried' });

  for (const [period, length] of Object.entries({ hour: 60, day: 24, week: 28 })) {
    const { steps, totals, jev } = await fetchStats(period);
    expect([steps.length, totals]).toEqual([length, { allow: 1, ask: 0, deny: 2 }]);
    expect(steps.at(-1).deny + steps.at(-2).deny).toBe(2);
    expect(jev).toMatchObject({ answered: 2, failed: 0 });
  }
});

test('aggregates only the rows of the period, and deletes expired rows', async () => {
  const hour = Math.floor(Date.now() / 3_600_000) * 60;
  await database.query('TRUNCATE decision_counts');
  const rows = [
    [hour - 120, 'latency 0', 90],
    [hour - 120, 'latency 24', 8],
    [hour - 180, 'latency 48', 2],
    [hour - 3 * 1_440, 'ask', 5],
    [hour - 9 * 1_440, 'ask', 7],
  ];
  for (const row of rows)
    await database.query('INSERT INTO decision_counts VALUES (60, $1, $2, $3)', row);
  expect(await fetchStats('day')).toMatchObject({
    totals: { ask: 0 },
    latency_ms: { p50: 1, p95: 9.85, p99: 97 },
  });
  await service.decide('steady');
  expect((await fetchStats('week')).totals).toEqual({ allow: 1, ask: 5, deny: 0 });
  expect(
    await database.query(`SELECT amount::int FROM decision_counts WHERE name = 'ask'`),
  ).toEqual([{ amount: 5 }]);
});

test('rejects a scoped key and an unknown period', async () => {
  const bound = await service.withKey({ role: 'reviewer', scopes: ['repo:shop'] });
  expect((await bound.get('/v1/stats')).status).toBe(403);
  expect((await fetchStats('year')).detail).toMatch(/^period: /);
});
