import { readFileSync } from 'node:fs';
import { replayLimits, replayResult } from '#contract';
import { loadStrategies, loadScenarios, runScenario } from '#simulation/replay';
import { startService } from '../../support/service.js';

let service;
beforeAll(async () => (service = await startService()), 60_000);

const uploadScenario = (file_name, text) => service.post('/v1/replay', { file_name, text });
const buildScenario = (count) =>
  `steps:\n${'  - { call: read, scores: { destructive: 0 } }\n'.repeat(count)}`;

it('replays each shipped scenario as the library does', async () => {
  const { items } = (await service.get('/v1/replay/fixtures')).body;
  const scenarios = loadScenarios();
  const strategies = loadStrategies();
  expect(items.map(({ name }) => name)).toEqual(scenarios.map(({ name }) => name));
  for (const scenario of scenarios) {
    const { body } = await service.get(`/v1/replay/fixtures/${scenario.name}`);
    expect(replayResult.parse(body).totals).toEqual(runScenario(scenario, strategies).measures);
  }
});

it('never resolves a fixture or file name as a path', async () => {
  expect((await service.get('/v1/replay/fixtures/three-acts.yaml')).status).toBe(404);
  expect((await uploadScenario('fixtures/three-acts.yaml', '')).body.detail).toMatch(
    /the file is empty/,
  );
});

it('reads a file with a BOM and CRLF as a clean one', async () => {
  const text = readFileSync('test/libs/simulation/replay/csv/persistent-policy.csv', 'utf8');
  const clean = await uploadScenario('a.csv', text);
  expect(clean.status).toBe(200);
  expect((await uploadScenario('a.CSV', `\uFEFF${text.replaceAll('\n', '\r\n')}`)).body).toEqual(
    clean.body,
  );
});

it.each(
  [
    ['a.yaml', 'steps:\n  - call: read\n    scores: { destructive: 7 }', /^a.yaml:3/],
    ['a.txt', 'steps: []', /must end in one of/],
    ['a.yaml', buildScenario(replayLimits.steps + 1), /limit of 2000 steps/],
    ['a.yaml', '#'.repeat(replayLimits.characters + 1), /limit of 250000 characters/],
  ].map(([name, text, cause]) => ({ name, text, cause })),
)('rejects with $cause', async ({ name, text, cause }) => {
  const { status, body } = await uploadScenario(name, text);
  expect([status, body.detail]).toEqual([400, expect.stringMatching(cause)]);
});

it('runs one upload at a time, truncates repeated text, and does not block decisions', async () => {
  const text = `defaults: { task: ${'x'.repeat(100_000)} }\n${buildScenario(replayLimits.steps)}`;
  const both = [uploadScenario('a.yaml', text), uploadScenario('b.yaml', text)];
  expect((await Promise.race(both)).status).toBe(409);
  const responses = Promise.all(both);
  expect(await Promise.race([responses, service.decide('coder')])).toHaveProperty('decision');
  const { body } = (await responses).find(({ status }) => status === 200);
  expect(body.steps.at(-1).task).toHaveLength(1_000);
}, 30_000);

it('rejects an agent key with 403', async () => {
  const agent = await service.withKey({ role: 'agent', agent_id: 'coder' });
  expect(
    (await agent.post('/v1/replay', { file_name: 'a.yaml', text: buildScenario(1) })).status,
  ).toBe(403);
});
