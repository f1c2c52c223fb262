import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PostgresProcess } from './server.js';
import { loopback } from './settings.js';

type StartServer = (port: number, signal?: AbortSignal) => Promise<PostgresProcess>;

const restartDelayMinMs = 100;
const restartDelayMaxMs = 5_000;
/** Uptime after which the restart backoff resets. */
const stableAfterMs = 30_000;

const firstStartAttemptsMax = 20;
/** The port was taken after selection, or a killed server's children are still exiting. */
const transientErrorPattern =
  /could not create any TCP\/IP sockets|still in use|lock file .* exists/;

/** Starts a server on a free port, and restarts it on that port until `stop` is called. */
export async function supervisePostgres(
  start: StartServer,
  onProblem: (message: string) => void,
): Promise<{ port: number; stop(): Promise<void> }> {
  let server = await startOnFreePort(start);
  const stopping = new AbortController();
  const { signal } = stopping;
  const stopRequested = once(signal, 'abort');
  let delayMs = restartDelayMinMs;

  async function restartServer(): Promise<void> {
    while (!signal.aborted) {
      try {
        await sleep(delayMs, undefined, { signal });
        delayMs = Math.min(delayMs * 2, restartDelayMaxMs);
        server = await start(server.port, signal);
        return;
      } catch (error) {
        if (signal.aborted) return;
        onProblem(`Restarting the private PostgreSQL failed: ${(error as Error).message}`);
      }
    }
  }

  async function watchServer(): Promise<void> {
    while (!signal.aborted) {
      const upSinceMs = performance.now();
      await Promise.race([server.ended, stopRequested]);
      if (signal.aborted) break;
      if (performance.now() - upSinceMs > stableAfterMs) delayMs = restartDelayMinMs;
      onProblem(`The private PostgreSQL stopped (${await server.ended}). Restarting it.`);
      await restartServer();
    }
    await server.stop();
  }

  const watching = watchServer();
  return {
    port: server.port,
    stop: () => {
      stopping.abort();
      return watching;
    },
  };
}

async function startOnFreePort(start: StartServer): Promise<PostgresProcess> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await start(await findFreePort());
    } catch (error) {
      const isTransient = transientErrorPattern.test((error as Error).message);
      if (!isTransient || attempt === firstStartAttemptsMax) throw error;
      await sleep(attempt * restartDelayMinMs);
    }
  }
}

async function findFreePort(): Promise<number> {
  const probe = createServer().listen(0, loopback);
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
