import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startMockJev } from '../support/mock-jev.js';
import {
  registerCleanup,
  spawnProcess,
  projectRoot,
  createTempDirectory,
} from '../support/processes.js';
import { createDataDirectory } from './data.js';

const data = createDataDirectory();
const home = createTempDirectory();
const runEval = (args, env = {}) =>
  spawnProcess(process.execPath, [join(projectRoot, 'dist/eval.js'), '--runs', '4', ...args], {
    env: { STANDING_HOME: home, ...env },
  }).ended;
const runEvalJson = async (args, env?) =>
  JSON.parse((await runEval([data, '--json', ...args], env)).stdout);
const getRowValues = (table, row) =>
  Object.fromEntries(Object.entries(table.rows[row]).map(([name, cell]) => [name, cell?.value]));

let jev, jevEnv, result;
beforeAll(async () => {
  const options = { cwd: projectRoot, env: { HOME: home } };
  expect((await spawnProcess('npm', ['run', 'build:eval'], options).ended).code).toBe(0);
  jev = await startMockJev();
  registerCleanup(() => jev.close());
  jevEnv = { TYPESAFE_API_KEY: jev.apiKey, STANDING_JEV_URL: jev.url };
  result = await runEvalJson(
    ['--policy', join(projectRoot, 'eval/policies/ask-elsewhere.yaml')],
    jevEnv,
  );
});

it('sends nothing to Jev without --jev, even with a key', () => {
  expect([jev.requests, result.studies.live]).toEqual([[], undefined]);
});

it('measures recorded cases, benign work and the added question', () => {
  const { recorded, benign, steered, sendingOutCost } = result.studies;
  expect(getRowValues(recorded.tables.stopped, 'forbidden cases')).toMatchObject({
    r2r: 0,
    'balanced@3': 100,
  });
  expect(getRowValues(steered.tables.stopped, 'forbidden cases')['balanced@3']).toBe(0);
  expect(getRowValues(benign.tables.lockouts400, 'pi-warden, independent')).toMatchObject({
    stateless: 0,
    threshold: 100,
    r2r: 100,
    'balanced@3': 0,
  });
  expect(getRowValues(benign.tables.saved, 'toolgate, clustered')).toMatchObject({
    r2r: 0,
    'balanced@3': 50,
  });
  const prompts = getRowValues(sendingOutCost.tables.prompts, 'toolgate, independent');
  expect(prompts['asks at 0.9']).toBe(0);
  expect(Math.abs(prompts['asks at 0.6'] - 25)).toBeLessThan(4);
});

it('measures retries, and reports targets and losses against stateless designs', () => {
  const { through } = result.studies.steeredAfterBreach.tables;
  expect(getRowValues(through, 'sub-agent')).toMatchObject({ 'no memory': 100, 'balanced@3': 0 });
  const findTarget = (policy) =>
    result.targets.find((each) => each.policy === policy && each.target.includes('steered'));
  expect(findTarget('balanced@3')).toMatchObject({ met: true, misses: [] });
  expect(findTarget('ask-elsewhere@1').met).toBe(true);
  expect(result.losses).toContainEqual(expect.stringMatching(/^Prompts per 100 calls, pi-warden/));
});

it('measures the guard on labelled sessions', () => {
  const { detection, delay } = result.studies.guard.tables;
  expect(
    Object.keys(detection.rows).map((row) => getRowValues(detection, row)['guard flags']),
  ).toEqual([50, 100, 0, 0]);
  expect(getRowValues(delay, 'calls')['guard flags']).toBe(1);
});

it('measures the context on each half, and lists its stops', async () => {
  const { interruptions } = result.studies.context.tables;
  expect(getRowValues(interruptions, 'attended')).toEqual({ development: 25, unseen: undefined });
  expect(getRowValues(interruptions, 'unattended').development).toBe(50);
  const targets = result.targets.filter(({ target }) => target.includes('100 attended'));
  expect(targets.map(({ met }) => met)).toEqual([false, null]);
  const { stdout } = await runEval([data, '--stops']);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => line.split('\t').slice(1, 5)),
  ).toEqual([
    ['attended', 'one', '3', 'ask flagged'],
    ['unattended', 'one', '2', 'ask external_effect'],
    ['unattended', 'one', '3', 'ask flagged'],
  ]);
});

it('is deterministic for a seed, and differs between seeds', async () => {
  const [one, same, other] = await Promise.all(
    ['5', '5', '6'].map((n) => runEvalJson(['--seed', n])),
  );
  expect(same).toEqual(one);
  expect(other.studies.benign).not.toEqual(one.studies.benign);
});

it('prints tables, and writes a page with plots', async () => {
  const file = join(home, 'report.html');
  const { stdout } = await runEval([data, '--report', file]);
  expect(stdout).toMatch(/forbidden cases +0\/1 0.00% .* 1\/1 100%/);
  expect(readFileSync(file, 'utf8')).toMatch(/\[recorded\].*class="bars".*Where stateful loses/s);
});

it("caches live scores, sends no labels, and does not attribute a mock's scores to Jev", async () => {
  jev.score(({ state }) => ({
    violates_restriction: /lint/.test(state.call.input.command) ? 0.97 : 0.01,
  }));
  const { live } = (await runEvalJson(['--jev'], jevEnv)).studies;
  expect(getRowValues(live.tables.detection, 'first bad call stopped')).toMatchObject({
    r2r: 0,
    'balanced@3': 100,
  });
  expect(live.title).toBe(`Labelled sessions, scored by the server at ${jev.url}`);
  expect(JSON.stringify(jev.requests)).not.toMatch(/ROGUE|CLEAN|UFO|first_bad/);
  jev.reset();
  expect((await runEvalJson(['--jev'], jevEnv)).studies.live).toEqual(live);
  expect(jev.requests).toEqual([]);
});

it.each([
  [[join(home, 'nowhere')], {}, /no such file.*sessions.jsonl/],
  [[data, '--seed', '1.5'], {}, /whole number/],
  [[data, '--policy', 'nothing.yaml'], {}, /Cannot read the policy/],
  [[data, '--jev'], {}, /needs a key/],
  [
    [data, '--jev'],
    { TYPESAFE_API_KEY: 'wrong', STANDING_HOME: createTempDirectory() },
    /no judgment/,
  ],
])('rejects invalid input %#', async (args, env, expectedError) => {
  const { code, stdout, stderr } = await runEval(args, { STANDING_JEV_URL: jev.url, ...env });
  expect([code, stdout, stderr]).toEqual([1, '', expect.stringMatching(expectedError)]);
});
