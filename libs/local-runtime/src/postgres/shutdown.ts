import { terminateProcess } from '#local-runtime/process';

/** Fast shutdown, then immediate shutdown, then SIGKILL. No step loses a commit. */
export const stopPostgres = (pid: number, isRunning: () => boolean): Promise<void> =>
  terminateProcess(pid, isRunning, [
    ['SIGINT', 20_000],
    ['SIGQUIT', 7_000],
    ['SIGKILL', 3_000],
  ]);
