import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const projectRoot = join(__dirname, '..', '..');
export const standingBin = join(projectRoot, 'bin', 'standing.js');
export const hookScript = join(projectRoot, 'plugin', 'hooks', 'standing-hook.sh');

const cleanups = [];
afterAll(async () => {
  for (const cleanup of cleanups.reverse()) await cleanup();
});

/** Cleanups run when the test file ends, in reverse order of registration. */
export const registerCleanup = (cleanup) => void cleanups.push(cleanup);

export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'standing-test-'));
  registerCleanup(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Spawns `program` with only PATH and `env` as its environment, and captures its output. */
export function spawnProcess(program, args, { env = {}, cwd = tmpdir(), input = '' } = {}) {
  const child = spawn(program, args, { cwd, env: { PATH: process.env.PATH, ...env } });
  child.stdin.on('error', () => {}).end(input);
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = once(child, 'close').then(([code]) => ({ code, ...output }));
  const stopProcess = (signal = 'SIGTERM') => (child.kill(signal), ended);
  registerCleanup(stopProcess);
  return { child, output, ended, stop: stopProcess };
}

export const runStanding = (args, options) =>
  spawnProcess(process.execPath, [standingBin, ...args], options).ended;

export async function findFreePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Retries `check` until it does not throw, and returns its result. */
export async function waitUntil(check, timeoutMs = 30_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

export function writeTempFile(name, content, directory = createTempDirectory()) {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}
