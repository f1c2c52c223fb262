import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { runStanding } from '../support/processes.js';
import { startScriptedJev } from '../support/service.js';
import {
  expected,
  restoreDatabaseDump,
  restoreUserFiles,
  startServiceAtProbeTime,
} from './fixtures.js';

let service, user;

const runCli = (args, input?) =>
  runStanding(args, { env: { HOME: user.userHome }, cwd: user.userHome, input });

/** The `cwd` differs from the session's first, so only its `origin` file gives the first scope. */
const runHook = (client, payload) =>
  runCli(
    ['hook', client],
    JSON.stringify({ session_id: 'hook-session', cwd: '/srv/blog', ...payload }),
  );

beforeAll(async () => {
  user = await restoreUserFiles();
  service = await startServiceAtProbeTime({
    ...(await startScriptedJev()).env,
    ...parseEnv(user.files['.standing/.env']),
    STANDING_HOME: user.home,
    STANDING_DATABASE_URL: (await restoreDatabaseDump()).url,
  });
}, 120_000);

it('records the outcome of a call that the released hook decided', async () => {
  const call = { tool_name: 'run_shell_command', tool_input: { command: 'ls' } };
  await runHook('gemini', { hook_event_name: 'AfterTool', ...call });
  const [, decision, outcome] = await service.events('gemini:dev');
  expect(outcome).toMatchObject({ type: 'outcome', outcome: 'executed', about: decision.id });
});

it('reports a hook event that the released connect did not install', async () => {
  expect((await runCli(['doctor'])).stdout).toContain('has no PreSkillShellCommand hook');
});

it('sends the prompt that the released hook saved, in the scope that it saved', async () => {
  const call = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'call-1' };
  await runHook('codex', { hook_event_name: 'PreToolUse', ...call });
  expect(await service.events('codex:dev')).toMatchObject([
    { type: 'instruction', text: { task: 'Do not edit the billing tables' } },
    { type: 'decision', scope: 'dir:/srv/shop', verdict: 'allow' },
  ]);
});

it('reports the HTTP hook that the released connect installed', async () => {
  expect((await runCli(['doctor'])).stdout).toMatch(/FAULT +claude .* has the HTTP hook/);
});

it('undoes the released connect: restores the settings and revokes the keys', async () => {
  const listActiveClientKeys = async () =>
    (await service.get('/v1/keys')).body.items.filter(
      ({ agent_id, revoked_at }) => agent_id?.endsWith(':dev') && !revoked_at,
    );
  expect(await listActiveClientKeys()).toHaveLength(9);
  expect(await runCli(['disconnect'])).toMatchObject({ code: 0, stderr: '' });

  const actualSettings = {};
  const expectedSettings = {};
  for (const name of Object.keys(user.files)) {
    if (name.startsWith('.standing/') && !name.startsWith('.standing/client-')) continue;
    const path = join(user.userHome, name);
    actualSettings[name] = existsSync(path) ? readFileSync(path, 'utf8') : null;
    expectedSettings[name] = expected.originalSettings[name] ?? null;
  }
  expect(actualSettings).toEqual(expectedSettings);
  expect(JSON.parse(readFileSync(join(user.home, 'connections.json'), 'utf8'))).toEqual([]);
  expect(await listActiveClientKeys()).toEqual([]);
});
