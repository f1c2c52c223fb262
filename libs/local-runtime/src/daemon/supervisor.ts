import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeHomeFile } from '#config';
import { resolvePackagePath } from '#config/installation';
import { isDiskFull } from '#local-runtime/process';
import { failureFileName, getRunDirectory } from './files.js';
import { appendToLog } from './log.js';

const restartDelayMinMs = 100;
const restartDelayMaxMs = 10_000;
/** Uptime after which the restart backoff resets. */
const stableAfterMs = 30_000;
const failedRestartsMax = 5;
const stderrCharactersMax = 2_000;

interface ServiceExit {
  code: number | null;
  exitReason: string;
  listened: boolean;
  errorOutput: string;
}

/** Restarts `standing serve` until `stopping` aborts, it exits with 0, or it cannot start. */
export async function superviseService(home: string, stopping: AbortSignal): Promise<void> {
  let hasServed = false;
  let failedStarts = 0;
  let delayMs = restartDelayMinMs;
  while (!stopping.aborted) {
    const startMs = performance.now();
    const { code, exitReason, listened, errorOutput } = await runService(home, stopping);
    if (stopping.aborted || code === 0) return;

    hasServed ||= listened;
    // A full disk is not counted, so that the service returns when space is freed.
    failedStarts = listened || isDiskFull(home) ? 0 : failedStarts + 1;
    const failure = listened ? '' : errorOutput || `The service ended with ${exitReason}.`;
    saveFailure(home, failure);
    // An error exit before the first successful start would recur, so do not retry.
    const isConfigurationError = !hasServed && code !== null;
    if (isConfigurationError || failedStarts === failedRestartsMax) {
      return logWarning(home, `the service could not start (${exitReason}): giving up`);
    }
    if (performance.now() - startMs > stableAfterMs) delayMs = restartDelayMinMs;
    logWarning(home, `the service ended (${exitReason}): restarting it in ${delayMs} ms`);
    await sleep(delayMs, undefined, { signal: stopping }).catch(() => undefined);
    delayMs = Math.min(delayMs * 2, restartDelayMaxMs);
  }
}

async function runService(home: string, stopping: AbortSignal): Promise<ServiceExit> {
  const child = spawn(process.execPath, [resolvePackagePath('bin', 'standing.js'), 'serve'], {
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let listened = false;
  let stderrTail = '';
  child.stdout.setEncoding('utf8').on('data', (text: string) => {
    listened ||= text.includes('listening on');
    appendToLog(home, text);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    stderrTail = (stderrTail + text).slice(-stderrCharactersMax);
    appendToLog(home, text);
  });
  const killChild = (): void => void child.kill();
  stopping.addEventListener('abort', killChild);
  const [code, signal] = (await once(child, 'close')) as [number | null, string | null];
  stopping.removeEventListener('abort', killChild);
  const errorOutput = stderrTail.replace(/^\{"level".*\n/gm, '').trim();
  return { code, exitReason: signal ?? `exit status ${code}`, listened, errorOutput };
}

function saveFailure(home: string, failure: string): void {
  try {
    writeHomeFile(getRunDirectory(home), failureFileName, failure);
  } catch {
    // A full disk must not stop the supervisor. `getServiceState` reports it without this file.
  }
}

function logWarning(home: string, msg: string): void {
  appendToLog(home, `${JSON.stringify({ level: 'warn', time: new Date(), msg })}\n`);
}
