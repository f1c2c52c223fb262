import { existsSync } from 'node:fs';
import { type FileHandle, open, rename, rm } from 'node:fs/promises';

/** Atomically creates `path` with mode 0600. Throws if it exists. */
export async function writeNewFile(
  path: string,
  write: (file: FileHandle) => Promise<void>,
): Promise<void> {
  if (existsSync(path)) throw new Error(`${path} already exists. Choose another name.`);
  const temporaryPath = `${path}.${process.pid}.unfinished`;
  const file = await open(temporaryPath, 'wx', 0o600);
  try {
    await write(file);
    await file.sync();
    await rename(temporaryPath, path);
  } finally {
    await file.close();
    await rm(temporaryPath, { force: true });
  }
}
