import { closeSync, fsyncSync, openSync, readFileSync, renameSync } from 'node:fs';
import { dirname } from 'node:path';

/** Reading under /proc fails with ESRCH if the process has just exited. */
const absentCodes = ['ENOENT', 'ESRCH'];

export function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (absentCodes.includes((error as NodeJS.ErrnoException).code ?? '')) return undefined;
    throw error;
  }
}

/** Syncs the parent directory, so that the rename survives power loss. */
export function renameDurably(from: string, to: string): void {
  renameSync(from, to);
  const parent = openSync(dirname(to), 'r');
  try {
    fsyncSync(parent);
  } finally {
    closeSync(parent);
  }
}
