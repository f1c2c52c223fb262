import { existsSync, statfsSync } from 'node:fs';

/** One write-ahead log segment of the private database, which stops if it cannot create the next. */
const freeBytesMin = 2 * 1024 * 1024;

/** Whether the file system of `directory` has less than `freeBytesMin` available. */
export function isDiskFull(directory: string): boolean {
  if (!existsSync(directory)) return false;
  const { bavail, bsize } = statfsSync(directory);
  return bavail * bsize < freeBytesMin;
}
