import { loadPolicy } from '#policy';
import { runStanding } from '../support/processes.js';
import { expected, getFixturePath } from './fixtures.js';

it.each(Object.entries<object>(expected.files))('verifies %s', async (name, findings) => {
  const { stdout } = await runStanding([
    'audit',
    'verify',
    '--json',
    '--file',
    getFixturePath(name),
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ ...findings, whole: true });
});

// `balanced` has a new version, so stored-policy.test.ts checks its released source.
it('keeps the digest of r2r', () => {
  expect(loadPolicy('r2r').digest).toBe(expected.policyDigests.r2r);
});
