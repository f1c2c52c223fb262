import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getServiceState } from '#local-runtime/daemon';
import { registerCleanup, waitUntil, runStanding } from './processes.js';

/** Configures `home` for a background service, which is stopped when the test file ends. */
export function createBackgroundHome(home, settings) {
  const env = { STANDING_HOME: home };
  const writeSettings = (changes = {}) => {
    const lines = Object.entries({ ...settings, ...changes }).map((pair) => pair.join('='));
    writeFileSync(join(home, '.env'), lines.join('\n'), { mode: 0o600 });
  };
  const runCli = (...args) => runStanding(args, { env });
  const getState = () => getServiceState(env);
  const waitUntilServing = () =>
    waitUntil(async () => {
      const current = await getState();
      expect(current.status).toBe('serving');
      return current;
    });
  writeSettings();
  registerCleanup(() => runCli('stop'));
  return {
    home,
    env,
    configure: writeSettings,
    cli: runCli,
    state: getState,
    serving: waitUntilServing,
  };
}
