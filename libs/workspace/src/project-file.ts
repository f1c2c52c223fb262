import { readFileSync, statSync } from 'node:fs';
import { sourceCharactersMax } from '#contract';

/** Returns null if there is no file at `path`. Opens only a regular file, since a FIFO could block. */
export function readProjectSource(path: string): string | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return null;
  if (!stats.isFile()) throw new Error(`${path}: is not a regular file`);
  if (stats.size > sourceCharactersMax)
    throw new Error(`${path}: is over the limit of ${sourceCharactersMax} bytes`);
  return readFileSync(path, 'utf8');
}
