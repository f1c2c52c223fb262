import { setTimeout as sleep } from 'node:timers/promises';

const pollIntervalMs = 5;

export type ShutdownSteps = [signal: NodeJS.Signals, timeoutMs: number][];

/** Sends each signal of `steps` until `pid` exits. `isRunning` must also detect pid reuse. */
export async function terminateProcess(
  pid: number,
  isRunning: () => boolean,
  steps: ShutdownSteps,
): Promise<void> {
  for (const [signal, timeoutMs] of steps) {
    if (isRunning()) sendSignal(pid, signal);
    const deadlineMs = performance.now() + timeoutMs;
    while (isRunning() && performance.now() < deadlineMs) await sleep(pollIntervalMs);
  }
  if (isRunning()) throw new Error(`Process ${pid} did not stop, even on SIGKILL.`);
}

function sendSignal(pid: number, signal: NodeJS.Signals): void {
  try {
    process.kill(pid, signal);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ESRCH') throw error;
  }
}
