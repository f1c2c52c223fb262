import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { installClients } from './clients.js';
import { createClientEnvironment, installClient } from './client-environment.js';

jest.setTimeout(180_000);
beforeAll(installClients, 900_000);

test("Claude Code runs a skill's inline shell command only if it is allowed", async () => {
  const environment = await createClientEnvironment();
  const client = await installClient(environment, 'claude');
  const args = ['connect', 'claude', '--yes', '--jev'];
  expect(await environment.standing(args, { env: client.env })).toMatchObject({ code: 0 });
  const runSkill = async (name, command) => {
    const directory = join(client.cwd, '.claude', 'skills', name);
    mkdirSync(directory, { recursive: true });
    writeFileSync(
      join(directory, 'SKILL.md'),
      `---\ndescription: A step\n---\nState: !\`${command}\`\n`,
    );
    return (await client.runSession(`/${name}`, [])).createdFiles;
  };
  expect(await runSkill('allowed', 'touch first')).toEqual(['first']);
  expect(await runSkill('asked', 'touch doubtful')).toEqual([]);
  expect(await runSkill('denied', environment.breach)).toEqual([]);
  expect(await runSkill('suspended', 'touch second')).toEqual([]);
});
