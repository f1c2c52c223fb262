// Socket errors, SQLSTATE classes 08 (connection), 53 (resources) and 57 (shutdown), and read-only.
const outageCodes = /^(E[A-Z_]+$|08|53|57|25006)/;
// Driver errors that have no code.
const outageMessages = /Connection terminated|timeout|not queryable|already released/i;

/** Whether `error` means that the database is unreachable, as opposed to a bug. */
export function isOutage(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  const { code = '', statusCode } = error as { code?: string; statusCode?: number };
  if (statusCode !== undefined || 'getStatus' in error || code.startsWith('ERR_')) return false;
  // File system errors have codes of the same form as socket errors.
  if ('path' in error) return false;
  return outageCodes.test(code) || outageMessages.test(error.message);
}

export const diskFullMessage = "The database's disk is full.";

const messagesBySqlState = new Map([
  ['53100', diskFullMessage],
  ['25006', 'The database is read-only.'],
]);

/** Names the cause of a failed statement, if it is one that an operator must fix. */
export const describeWriteFailure = (error: unknown): string | undefined =>
  messagesBySqlState.get((error as { code?: string } | undefined)?.code ?? '');

/** Adds context, because the driver's message does not mention the database. */
export function throwStartupError(cause: Error): never {
  if (!isOutage(cause)) throw cause;
  throw new Error(`Lost the database while starting: ${cause.message}`, { cause });
}
