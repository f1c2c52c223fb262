import type { Warn } from './log.js';

/** Like `setInterval`, but skips a tick while `task` is running, and passes failures to `onError`. */
export function setSerialInterval(
  task: () => Promise<void>,
  intervalMs: number,
  onError: Warn,
): NodeJS.Timeout {
  let pending: Promise<void> | undefined;
  return setInterval(() => {
    pending ??= task()
      .catch(onError)
      .finally(() => (pending = undefined));
  }, intervalMs);
}
