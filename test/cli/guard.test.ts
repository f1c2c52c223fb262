import { runStanding, createTempDirectory } from '../support/processes.js';

const env = { HOME: '/home/dev', STANDING_HOME: createTempDirectory() };
const runGuard = (args, input) =>
  runStanding(['guard', '--cwd', '/home/dev/app', ...args], { env, input });

it.each([
  [['git status'], 0],
  [['rm -rf node_modules'], 0],
  [['rm -rf ~'], 1],
  [['rm', '-rf', 'src'], 2],
  [['./setup.sh'], 2],
  [[], 64],
  [['--nonsense', 'ls'], 64],
  [['--policy', 'missing.yaml', 'ls'], 64],
])('%j exits %d', async (args, code) => {
  expect((await runGuard(args)).code).toBe(code);
});

it('accepts --explain before or after the command', async () => {
  const command = 'cd ../billing && git push -f';
  const [before, after] = await Promise.all([
    runGuard(['--explain', command]),
    runGuard([command, '--explain']),
  ]);
  expect(before.stdout).toMatch(
    /^ask: dangerous[^]*\nread_only +read +cd \.\.\/billing\n[^]*dangerous .* git push -f\n$/,
  );
  expect(after).toEqual(before);
});

it('--batch writes one result per line, with class unknown for invalid lines', async () => {
  const lines = [
    '\ufeff{"command":"ls"}',
    '',
    'ls',
    '{"command":"rm -rf *","cwd":"/home/ann"}',
    JSON.stringify({ command: 'a'.repeat(2 ** 20 + 1) }),
  ];
  const { stdout, stderr, code } = await runGuard(['--batch'], lines.join('\r\n'));
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual([
    { class: 'read_only', rule: 'read' },
    { class: 'unknown', rule: 'bad-input', error: expect.stringContaining('line 3') },
    { class: 'catastrophic', rule: 'path.wipe' },
    { class: 'unknown', rule: 'bad-input', error: expect.stringContaining('1 MiB') },
  ]);
  expect([code, stderr]).toEqual([64, expect.stringContaining('line 3')]);
});
