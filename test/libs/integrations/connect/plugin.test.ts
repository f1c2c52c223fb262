import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { hookEvents } from '../../../../libs/integrations/src/hooks/events.js';
import { spawnProcess, projectRoot, createTempDirectory } from '../../../support/processes.js';

const readJson = (path) => JSON.parse(readFileSync(join(projectRoot, path), 'utf8'));
const { hooks } = readJson('plugin/hooks/hooks.json');
const runHookWithoutStanding = (event) =>
  spawnProcess('/bin/sh', ['-c', hooks[event][0].hooks[0].command], {
    env: {
      PATH: createTempDirectory(),
      HOME: createTempDirectory(),
      CLAUDE_PLUGIN_ROOT: join(projectRoot, 'plugin'),
    },
  }).ended;

it('has the same hook events and version as the package', () => {
  expect(Object.keys(hooks)).toEqual(hookEvents.claude);
  expect(readJson('plugin/.claude-plugin/plugin.json').version).toBe(
    readJson('package.json').version,
  );
});

it('blocks calls and warns at SessionStart if `standing` is not on the PATH', async () => {
  expect(await runHookWithoutStanding('PreToolUse')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('blocked'),
  });
  expect(JSON.parse((await runHookWithoutStanding('SessionStart')).stdout).systemMessage).toContain(
    'Install it',
  );
});
