import { closeSync, ftruncateSync, writeSync } from 'node:fs';
import { lockFile } from '#local-runtime/process';
import { readIfPresent } from './files.js';
import type { ClusterLayout } from './layout.js';

export class HomeInUseError extends Error {}

/** Returns a function that releases the lock. Throws `HomeInUseError` if it is held. */
export function lockHome(layout: ClusterLayout): () => void {
  const fd = lockFile(layout.lock);
  if (fd === undefined) {
    const holderPid = readIfPresent(layout.lock)?.trim() || 'unknown';
    throw new HomeInUseError(
      `Another Standing (pid ${holderPid}) is already using ${layout.home}. ` +
        'Stop it first, or set STANDING_HOME to a different directory.',
    );
  }
  ftruncateSync(fd);
  writeSync(fd, `${process.pid}\n`);
  return () => closeSync(fd);
}
