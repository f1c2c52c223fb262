import { runStanding, createTempDirectory } from '../support/processes.js';
import { createTestClient, startScriptedJev } from '../support/service.js';
import {
  expected,
  getFixturePath,
  restoreDatabaseDump,
  restoreUserFiles,
  startServiceAtProbeTime,
} from './fixtures.js';

async function restoreFromDump() {
  const [{ home }, { url }] = [await restoreUserFiles(), await restoreDatabaseDump()];
  return { STANDING_HOME: home, STANDING_DATABASE_URL: url };
}

async function restoreFromBackup() {
  const env = { STANDING_HOME: createTempDirectory() };
  const restored = await runStanding(['restore', getFixturePath('standing.backup')], { env });
  expect(restored).toMatchObject({ code: 0, stderr: '' });
  return env;
}

// The tests share one service and run in the order in which the release's answers were recorded.
describe.each([
  ['SQL dump', restoreFromDump],
  ['backup', restoreFromBackup],
])('the %s of format 1', (_, restoreState) => {
  let service, jev;
  const verifyLedger = async () => (await service.get('/v1/audit/verify')).body;

  beforeAll(async () => {
    const scripted = await startScriptedJev();
    jev = scripted.jev;
    service = await startServiceAtProbeTime({ ...scripted.env, ...(await restoreState()) });
  }, 120_000);
  afterAll(() => service?.stop());

  it('keeps the policy that was switched through the API active', async () => {
    const { body } = await service.get('/v1/policies/current');
    expect(body.digest).toBe(expected.policyDigests['policy.yaml']);
  });

  it.each(Object.entries<object>(expected.reads))('answers GET %s', async (path, body) => {
    expect(await service.get(path)).toMatchObject({ status: 200, body });
  });

  it('verifies', async () => {
    expect(await verifyLedger()).toMatchObject({ faults: [], ...expected.verification });
  });

  it('backtests', async () => {
    const { stdout } = await service.cli('backtest', 'r2r', '--json');
    expect(JSON.parse(stdout).decisions).toMatchObject(expected.backtest);
  });

  it.each(expected.decisions)('decides on $title', async ({ key, request, expected }) => {
    const client = createTestClient(service.url, key ?? service.adminKey);
    expect(await client.post('/v1/decide', request)).toMatchObject(expected);
  });

  it('sends a stored instruction to Jev', async () => {
    jev.requests.length = 0;
    await service.decide('instructed', { tool: 'publish' });
    expect(jev.requests[0].text).toContain('Never deploy');
  });

  it('verifies after a new checkpoint and a new archive extend the stored ones', async () => {
    expect((await service.post('/v1/audit/checkpoints')).body.faults).toEqual([]);
    const { body } = await service.post('/v1/audit/archives', { before: expected.probeTime });
    expect(body.events).toBeGreaterThan(0);
    expect(await verifyLedger()).toMatchObject({ whole: true, faults: [] });
  });
});
