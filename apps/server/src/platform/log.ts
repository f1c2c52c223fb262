import { type Logger, pino } from 'pino';
import { redactText } from '#redaction';

/** JSON lines on stderr. Only an error's stack is logged: driver errors carry query parameters. */
export function createLogger(level: string): Logger {
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      serializers: {
        err: (error: unknown) =>
          redactText(error instanceof Error ? (error.stack ?? error.message) : String(error)),
      },
    },
    // A full disk must not stop the service. Lines beyond `maxLength` unwritten bytes are dropped.
    pino.destination({ fd: 2, sync: true, maxLength: 1024 * 1024 }).on('error', () => undefined),
  );
}

export type Warn = (error: unknown) => void;

const throttleMs = 10_000;

/** Logs `message` at most once per `throttleMs`, since an outage fails every call. */
export function createThrottledWarning(log: Logger, message: string): Warn {
  let lastMs = -Infinity;
  return (error) => {
    if (performance.now() - lastMs < throttleMs) return;
    lastMs = performance.now();
    log.warn({ err: error }, message);
  };
}
