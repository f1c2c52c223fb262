import { join } from 'node:path';
import { spawnProcess, projectRoot } from '../../support/processes.js';

it('handles mutated requests and commands without a crash, a 500 or a timeout', async () => {
  const args = ['--rounds', '4', '--inputs', '500', '--seconds', '120'];
  const { code, stdout, stderr } = await spawnProcess(process.execPath, [
    join(projectRoot, 'bench', 'fuzz.js'),
    ...args,
  ]).ended;
  if (!stdout) throw new Error(stderr);
  const { requests, guard } = JSON.parse(stdout);
  expect([...requests.failures, ...guard.failures]).toEqual([]);
  expect(requests.routesThatAccepted).toBeGreaterThan(requests.routes / 2);
  expect(requests.statuses[400]).toBeGreaterThan(40);
  expect(Object.keys(guard.classes)).toEqual(
    expect.arrayContaining(['routine', 'unknown', 'dangerous']),
  );
  expect(code).toBe(0);
}, 300_000);
