import { appendFileSync, renameSync, statSync } from 'node:fs';
import { getServiceLogPath } from './files.js';

export const logBytesMax = 5 * 1024 * 1024;

/** Rotates between two files of at most `logBytesMax` each. */
export function appendToLog(home: string, text: string): void {
  const path = getServiceLogPath(home);
  try {
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size + Buffer.byteLength(text) > logBytesMax) renameSync(path, `${path}.previous`);
    appendFileSync(path, text, { mode: 0o600 });
  } catch {
    // A full disk must not stop the supervisor, and the error cannot be logged.
  }
}
