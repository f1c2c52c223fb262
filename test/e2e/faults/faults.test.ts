import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { spawnProcess, projectRoot, createTempDirectory } from '../../support/processes.js';
import { describeWithRedis } from '../../support/redis.js';

const harnessDirectory = join(projectRoot, 'bench', 'faults');
// The harness waits for events, not for fixed times, so CPU load only makes it slower.
const timeoutMs = 600_000;

async function runHarness(...args) {
  const directory = createTempDirectory();
  const { code, stdout, stderr } = await spawnProcess(
    process.execPath,
    [join(harnessDirectory, 'run.js'), '--clients', '32', ...args],
    { env: { TMPDIR: directory } },
  ).ended;
  if (!stdout) throw new Error(stderr);
  return { code, ...JSON.parse(stdout) };
}

describeWithRedis('three replicas', () => {
  it(
    'keep every invariant with one fault of each kind',
    async () => {
      const { code, injected, violations } = await runHarness(
        '--faults',
        '9',
        '--decisions',
        '1500',
      );
      expect(violations).toEqual({});
      expect(Object.keys(injected)).toHaveLength(9);
      expect(code).toBe(0);
    },
    timeoutMs,
  );

  it(
    'fail the checker when the version check is disabled',
    async () => {
      const { code, violations } = await runHarness(
        '--faults',
        '0',
        '--decisions',
        '1000',
        '--break-version-check',
      );
      expect(Object.keys(violations)).toEqual(
        expect.arrayContaining(['broken chain', 'allowed while suspended']),
      );
      expect(code).toBe(1);
    },
    timeoutMs,
  );
});

it('imports no service code in the checker', () => {
  const directory = join(harnessDirectory, 'checker');
  const imported = readdirSync(directory).flatMap((file) =>
    [...readFileSync(join(directory, file), 'utf8').matchAll(/from '([^']+)'/g)].map(
      ([, name]) => name,
    ),
  );
  expect(new Set(imported.filter((name) => !name.startsWith('./')))).toEqual(
    new Set(['node:crypto', 'pg']),
  );
});
