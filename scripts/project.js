import { dirname, join } from 'node:path';

export const root = dirname(import.meta.dirname);

export const resolveFromRoot = (...segments) => join(root, ...segments);

/** Progress goes to stderr, because `npm pack` reports its result on stdout. */
export const printProgress = (line) => console.error(line);

export function exitWithError(message) {
  printProgress(message);
  process.exit(1);
}

/** Exits the process unless the `spawnSync` result has status 0. */
export function requireSuccess(label, { status, signal, error }) {
  if (status !== 0)
    exitWithError(`${label} failed (${error?.message ?? signal ?? `status ${status}`}).`);
}
