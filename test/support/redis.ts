import { execFileSync } from 'node:child_process';
import { waitUntil, spawnProcess } from './processes.js';

export async function startRedis(port, ...options) {
  const redis = spawnProcess('redis-server', [
    '--bind',
    '127.0.0.1',
    '--port',
    `${port}`,
    '--save',
    '',
    ...options,
  ]);
  await waitUntil(() => expect(redis.output.stdout).toContain('Ready to accept'));
  return redis;
}

function hasRedis() {
  try {
    return Boolean(execFileSync('redis-server', ['--version']));
  } catch {
    return false;
  }
}

// Redis tests are skipped locally without redis-server, but never in CI.
export const describeWithRedis = process.env.CI || hasRedis() ? describe : describe.skip;
