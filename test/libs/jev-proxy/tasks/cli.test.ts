import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runStanding, createTempDirectory } from '../../../support/processes.js';
import { startScriptedJev } from '../../../support/service.js';

const home = createTempDirectory();
let jev;

beforeAll(async () => {
  ({ jev } = await startScriptedJev());
  writeFileSync(
    join(home, '.env'),
    `TYPESAFE_API_KEY=${jev.apiKey}\nSTANDING_JEV_URL=${jev.url}\n`,
  );
});
beforeEach(() => jev.reset());

const runCli = (args, input) => runStanding(args, { env: { STANDING_HOME: home }, input });

it.each([
  [0.05, 0],
  [0.5, 2],
  [0.9, 1],
])(
  'maps a harm score of %d to its exit code, reports the Jev call, and redacts secrets',
  async (harm, code) => {
    jev.score(() => ({ destroys_data: harm }));
    expect(await runCli(['guard', 'frobnicate --password hunter2x9'])).toMatchObject({
      code,
      stdout: expect.stringContaining(`was asked, and put the chance of harm at ${harm}`),
    });
    expect(jev.requests[0].body.state).toEqual({ command: 'frobnicate --password [REDACTED]' });
  },
);

it('exits 2 (ask) when Jev times out', async () => {
  jev.fail('hang');
  expect(await runCli(['guard', 'frobnicate'])).toMatchObject({
    code: 2,
    stdout: expect.stringContaining('timeout'),
  });
});

it('does not call Jev for a classified command, --no-jev or --batch', async () => {
  expect((await runCli(['guard', 'git push --force'])).code).toBe(2);
  expect((await runCli(['guard', '--no-jev', 'frobnicate'])).code).toBe(2);
  expect((await runCli(['guard', 'frobnicate it', '--no-jev'])).code).toBe(2);
  expect((await runCli(['guard', '--batch'], '{"command":"frobnicate"}')).stdout).toContain(
    'unknown',
  );
  expect(jev.requests).toEqual([]);
});

it('lints with no server', async () => {
  const good = await runCli(['tasks', 'lint', join(__dirname, 'deploy-check.yaml')]);
  expect(good).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/true +0.90 to 1.00 +deny/),
  });
  writeFileSync(join(home, 'bad.yaml'), 'task: t\ndefault_action: maybe\n');
  const bad = await runCli(['tasks', 'lint', join(home, 'bad.yaml')]);
  expect(bad).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('bad.yaml:2: default_action'),
  });
});

it('sends nothing from a directory in which the policy disables Jev', async () => {
  const policy = join(home, 'private.yaml');
  writeFileSync(policy, "extends: balanced\nname: private\njev: { off_in_scopes: ['dir:*'] }");
  expect((await runCli(['guard', '--policy', policy, '--cwd', home, 'frobnicate'])).code).toBe(2);
  expect(jev.requests).toEqual([]);
});
