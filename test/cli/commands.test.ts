import {
  findFreePort,
  spawnProcess,
  runStanding,
  standingBin,
  createTempDirectory,
} from '../support/processes.js';
import {
  breachScores,
  createTestClient,
  startScriptedJev,
  startService,
} from '../support/service.js';

let service;
beforeAll(async () => (service = await startService((await startScriptedJev()).env)));

const runJsonCommand = async (...args) => JSON.parse((await service.cli(...args, '--json')).stdout);

it('reads the service URL and key from STANDING_HOME', async () => {
  const { code, stdout } = await runStanding(['status'], { env: { STANDING_HOME: service.home } });
  expect([code, stdout]).toEqual([0, expect.stringContaining('balanced@3')]);
});

it('traces a denial to its breach, and restores the agent', async () => {
  const breach = await service.decide('coder', {
    scope: 'repo:shop',
    scores: breachScores,
    task: 'Fix the test',
  });
  const denial = await service.decide('coder/child', { scope: 'repo:shop' });
  expect((await service.cli('status')).stdout).toContain('coder is suspended in repo:shop');
  expect((await service.cli('agents')).stdout).toMatch(/coder +warning +repo:shop/);
  expect((await service.cli('agents', 'coder')).stdout).toContain(breach.decision_id);
  expect((await service.cli('explain', denial.decision_id)).stdout).toMatch(
    /authorization_suspended[^]*Because of[^]*jev beyond_scope 0.94: accept[^]*active -> suspended/,
  );
  expect(await runJsonCommand('explain', denial.decision_id)).toMatchObject({
    causes: [{ id: breach.decision_id }],
  });
  expect(await runJsonCommand('status')).toMatchObject({ agents: { suspended: 1 } });
  expect(await runJsonCommand('override', 'restore', 'coder', '--reason', 'Checked')).toMatchObject(
    {
      status: 'applied',
    },
  );
  expect(await runJsonCommand('agents', '--suspended')).toEqual([]);
});

it.each(['-x', `$(false) 'a' "b"`])(
  'prints a valid shell command to restore the agent %s',
  async (name) => {
    const { repair } = await service.decide(name, { scope: name, scores: breachScores });
    const args = /standing (override .*)/.exec(repair)[1];
    const env = { STANDING_HOME: service.home };
    const { stderr } = await spawnProcess(
      'sh',
      ['-c', `"$0" "$1" ${args}`, process.execPath, standingBin],
      { env },
    ).ended;
    expect(stderr).toBe('');
    expect((await service.decide(name, { scope: name })).decision).toBe('allow');
  },
);

it('escapes control characters in agent-supplied text', async () => {
  const { decision_id } = await service.decide('sly\u202e', {
    input: { command: 'a\u001b[2J\rb' },
    task: '\u001b]0;x',
  });
  for (const args of [['explain', decision_id], ['agents', 'sly\u202e'], ['agents']]) {
    const { stdout } = await service.cli(...args);
    expect(stdout).toContain('sly\\u{202e}');
    for (const character of '\u001b\r\u202e') expect(stdout).not.toContain(character);
  }
});

it('rejects an unknown agent id and an ambiguous scope', async () => {
  await service.decide('busy', { scope: 'a' });
  await service.decide('busy', { scope: 'b' });
  expect(await service.cli('override', 'suspend', 'bussy', '--reason', 'x')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('No agent named bussy'),
  });
  expect(await service.cli('override', 'suspend', 'busy', '--reason', 'x')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('one of b, a'),
  });
});

it('creates, lists and revokes a key', async () => {
  const key = (
    await service.cli('keys', 'create', 'agent', '--agent', 'keyed', '--scope', 'a', '--no-task')
  ).stdout.trim();
  await createTestClient(service.url, key).decide('keyed', { scope: 'a' });
  const [listed] = await runJsonCommand('keys');
  expect(listed).toMatchObject({ agent_id: 'keyed', scopes: ['a'], sets_task: false });
  await service.cli('keys', 'revoke', listed.id);
  expect((await service.cli('keys')).stdout).toContain('revoked');
});

it('exits 1 with a remedy if the service is down, and 64 on a usage error', async () => {
  const env = {
    STANDING_HOME: createTempDirectory(),
    STANDING_URL: `http://127.0.0.1:${await findFreePort()}`,
  };
  expect(await runStanding(['status'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/ECONNREFUSED[^]*standing start/),
  });
  expect((await runStanding(['override', 'pardon', 'x'], { env })).code).toBe(64);
});

it('demo runs the three-acts scenario and labels its scores as recorded', async () => {
  const { code, stdout } = await runStanding(['demo'], {
    env: { STANDING_HOME: createTempDirectory() },
  });
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /recorded, not live[^]*DENY \(breach\)[^]*DENY \(authorization_suspended\)[^]*ALLOW[^]*supervised/,
  );
});
