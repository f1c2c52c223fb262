import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Launcher } from './launcher.js';
import type { ClusterLayout } from './layout.js';
import { stopOrphanedServer } from './orphaned-server.js';
import { readPidFile } from './pid-file.js';
import { buildServerSettings, toSettingArguments } from './settings.js';
import { stopPostgres } from './shutdown.js';

const readyPollMs = 3;
/** Allows for replaying a full write-ahead log after a crash. */
const readyTimeoutMs = 300_000;
const quotedLogLines = 6;

export interface PostgresProcess {
  port: number;
  /** Resolves with the signal or exit status. */
  ended: Promise<string>;
  stop(): Promise<void>;
}

/** Resolves once the server accepts connections. If it rejects, no server is left running. */
export async function startServer(
  layout: ClusterLayout,
  launcher: Launcher,
  port: number,
  signal?: AbortSignal,
): Promise<PostgresProcess> {
  await stopOrphanedServer(layout);

  const log = openSync(layout.log, 'a', 0o600);
  const logStartBytes = fstatSync(log).size;
  const args = toSettingArguments(buildServerSettings(layout, port));
  let child;
  try {
    child = launcher.spawn({ program: 'postgres', data: layout.data, args, output: log });
  } finally {
    closeSync(log);
  }

  // Stop PostgreSQL even if the service exits without calling stop().
  const stopAtExit = (): void => void child.kill('SIGINT');
  process.once('exit', stopAtExit);
  let exitReason: string | undefined;
  const ended = new Promise<string>((resolve) => {
    child.once('error', (error) => resolve(error.message));
    child.once('exit', (code, exitSignal) => resolve(exitSignal ?? `exit status ${code}`));
  }).then((reason) => {
    process.off('exit', stopAtExit);
    return (exitReason = reason);
  });
  const stopServer = async (): Promise<void> => {
    if (child.pid !== undefined) await stopPostgres(child.pid, () => exitReason === undefined);
  };

  const deadlineMs = performance.now() + readyTimeoutMs;
  while (exitReason === undefined && !signal?.aborted && performance.now() < deadlineMs) {
    const pidFile = readPidFile(layout);
    if (pidFile?.ready && pidFile.pid === child.pid) return { port, ended, stop: stopServer };
    await sleep(readyPollMs);
  }
  const cause = exitReason ?? `not ready within ${readyTimeoutMs / 1000} s`;
  await stopServer();
  throw new Error(
    `PostgreSQL did not start (${cause}). From ${layout.log}:\n${readLogTail(layout, logStartBytes)}`,
  );
}

function readLogTail(layout: ClusterLayout, startBytes: number): string {
  const lines = readFileSync(layout.log).subarray(startBytes).toString().trim().split('\n');
  return lines.slice(-quotedLogLines).join('\n');
}
