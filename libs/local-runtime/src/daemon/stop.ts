import { type Environment, resolveHome } from '#config';
import { type ShutdownSteps, terminateProcess } from '#local-runtime/process';
import { isLive, listLiveProcesses } from './records.js';

/** The SIGTERM timeout allows for draining requests and stopping the private database. */
const steps: ShutdownSteps = [
  ['SIGTERM', 40_000],
  ['SIGKILL', 3_000],
];

/** Stops a background or foreground service. Returns whether one was running. */
export async function stopService(env: Environment): Promise<boolean> {
  const home = resolveHome(env);
  const wasRunning = listLiveProcesses(home).length > 0;
  // Stop the supervisor first, or it would restart a killed service.
  for (const role of ['supervisor', 'service']) {
    const records = listLiveProcesses(home).filter((record) => record.role === role);
    await Promise.all(
      records.map((record) => terminateProcess(record.pid, () => isLive(home, record), steps)),
    );
  }
  return wasRunning;
}
