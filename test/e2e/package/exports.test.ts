import { cpSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawnProcess, projectRoot, createTempDirectory } from '../../support/processes.js';

const cwd = createTempDirectory();
const installDependency = (name) =>
  symlinkSync(join(projectRoot, 'node_modules', name), join(cwd, 'node_modules', name));
const runNode = (...args) => spawnProcess(process.execPath, args, { cwd }).ended;

beforeAll(() => {
  mkdirSync(join(cwd, 'node_modules', 'standing'), { recursive: true });
  for (const path of ['package.json', 'dist']) {
    cpSync(join(projectRoot, path), join(cwd, 'node_modules', 'standing', path), {
      recursive: true,
    });
  }
});

it('loads with none of the dependencies installed', async () => {
  writeFileSync(join(cwd, 'use.mjs'), `console.log(Object.keys(await import('standing')).join())`);
  expect((await runNode('use.mjs')).stdout).toBe('CallRefusedError,StandingClient,StandingError\n');
});

it('gives a consumer its types', async () => {
  installDependency('zod');
  writeFileSync(
    join(cwd, 'use.mts'),
    `import { type Decision, StandingClient } from 'standing';
    const client = new StandingClient();
    const who = { agent_id: 'a', session_id: 's' };
    const verdict: Decision['decision'] = (await client.decide({ ...who, tool: 't' })).decision;
    const size = client.govern((input: { path: string }) => input.path.length, who);
    const length: number = await size({ path: verdict });
    // @ts-expect-error
    await size({ path: length });
    // @ts-expect-error
    await client.decide(who);
    // @ts-expect-error
    verdict === 'maybe';`,
  );
  const tsc = join(projectRoot, 'node_modules', '@typescript', 'native', 'bin', 'tsc');
  const flags = ['--noEmit', '--strict', '--module', 'nodenext'];
  expect(await runNode(tsc, ...flags, 'use.mts')).toMatchObject({ code: 0, stdout: '' });
});
