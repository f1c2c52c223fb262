import { createWriteStream } from 'node:fs';
import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { newId } from '../ids.js';

const temporarySuffix = '.unfinished';

/** Returns the path after fsync of the file and its directories. Names sort by time. */
export async function writeArchive(
  directory: string,
  lines: AsyncIterable<string>,
): Promise<string> {
  const firstCreated = await mkdir(directory, { recursive: true, mode: 0o700 });
  const path = join(directory, `ledger-${newId()}.jsonl.gz`);
  for (const name of await readdir(directory)) {
    if (name.endsWith(temporarySuffix)) await rm(join(directory, name), { force: true });
  }
  // A replica that lost its lock may still be writing, so each temporary name is unique.
  const temporaryPath = path + temporarySuffix;
  const output = createWriteStream(temporaryPath, { mode: 0o600, flush: true });
  await pipeline(lines, createGzip(), output);
  await rename(temporaryPath, path);
  for (let entry = path; entry !== dirname(firstCreated ?? path); entry = dirname(entry)) {
    const parent = await open(dirname(entry));
    await parent.sync().finally(() => parent.close());
  }
  return path;
}
