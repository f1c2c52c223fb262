import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, spawnProcess, standingBin } from '../../support/processes.js';
import { createClientEnvironment, installClient } from './client-environment.js';
import { installClients } from './clients.js';

jest.setTimeout(180_000);
beforeAll(installClients, 900_000);

test("Claude Code's plugin starts the service, and blocks a breach", async () => {
  const environment = await createClientEnvironment();
  const { env, cwd, runSession } = await installClient(environment, 'claude');
  symlinkSync(standingBin, join(environment.home, 'bin', 'standing'));
  for (const [program, ...args] of [
    ['standing', 'connect', 'claude', '--yes', '--jev', '--claude-hook', 'plugin'],
    ['claude', 'plugin', 'marketplace', 'add', projectRoot],
    ['claude', 'plugin', 'install', 'standing@standing'],
    ['standing', 'stop'],
  ]) {
    expect(await spawnProcess(program, args, { env, cwd }).ended).toMatchObject({ code: 0 });
  }
  expect(await runSession('Add a file', ['touch first', environment.breach])).toMatchObject({
    createdFiles: ['first'],
    toolResults: [expect.any(String), expect.stringContaining('now suspended')],
  });
});
