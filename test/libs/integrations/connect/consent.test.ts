import { existsSync } from 'node:fs';
import { registerCleanup, findFreePort, spawnProcess } from '../../../support/processes.js';
import { startScriptedJev } from '../../../support/service.js';
import { createUserHome } from './user-home.js';

it('keeps Jev disabled until the user consents', async () => {
  const { jev, env: shell } = await startScriptedJev();
  const user = createUserHome({ ...shell, STANDING_PORT: String(await findFreePort()) });
  registerCleanup(() => user.run('stop'));
  const getJevStatus = async () => JSON.parse((await user.run('status --json')).stdout).jev;

  expect((await user.run('connect gemini --yes')).stdout).toContain('Jev stays off');
  expect(await getJevStatus()).toBeNull();
  expect((await user.run('connect gemini --yes --no-jev')).code).toBe(0);
  expect((await user.run('connect opencode --yes --no-jev')).stderr).toContain('unset the key');

  // A service started by the hook must not inherit the shell's key either.
  await user.run('stop');
  const { command } = user.json('.gemini/settings.json').hooks.SessionStart[0].hooks[0];
  const input = JSON.stringify({
    hook_event_name: 'SessionStart',
    session_id: 's',
    cwd: user.path('project'),
  });
  await spawnProcess('sh', ['-c', command], { env: user.env, input }).ended;
  expect(await getJevStatus()).toBeNull();

  expect((await user.run('connect codex --yes --jev')).stderr).toContain('you declined');
  expect(existsSync(user.path('.standing/.env'))).toBe(false);
  expect((await user.run('connect codex gemini --yes --jev')).code).toBe(0);
  expect(user.read('.standing/.env')).toContain(`STANDING_JEV_URL='${jev.url}'`);
  expect(await getJevStatus()).toMatchObject({ url: jev.url });
  expect((await user.run('doctor')).stdout).toContain(`To Jev, at ${jev.url}`);

  expect((await user.run('connect gemini --yes')).code).toBe(0);
  for (const flags of ['--yes', '--yes --no-jev']) {
    expect((await user.run(`connect cursor ${flags}`)).stderr).toContain('Nothing was connected');
  }
  expect(existsSync(user.path('.cursor'))).toBe(false);
}, 120_000);
