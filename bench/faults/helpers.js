import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** Polls `check` until it returns a truthy value. A thrown error is retried. */
export async function waitUntil(description, check, timeoutMs = 180_000) {
  const deadline = performance.now() + timeoutMs;
  for (let cause; ; await sleep(25)) {
    try {
      const result = await check();
      if (result) return result;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline)
      throw new Error(`Timed out after ${timeoutMs} ms waiting for ${description}.`, { cause });
  }
}

export async function listenOnLoopback(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

export async function findFreePort() {
  const probe = createServer();
  const port = await listenOnLoopback(probe);
  await once(probe.close(), 'close');
  return port;
}

export const isRunning = (child) => child.exitCode === null && child.signalCode === null;

export async function killProcess(child, signal = 'SIGKILL') {
  if (!isRunning(child)) return;
  child.kill(signal);
  await once(child, 'exit');
}
