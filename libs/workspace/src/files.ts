import { lstat, open, readFile, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { type FileAnswer, listAncestors } from '#guard';

const textBytesMax = 256 * 1024;
const headerBytes = 256;

const exists = (path: string): Promise<boolean> =>
  lstat(path).then(
    () => true,
    // Any other error, such as a denied permission, does not show that the path is missing.
    ({ code }: NodeJS.ErrnoException) => code !== 'ENOENT',
  );

/** The outermost of `path` and its ancestors that does not exist. */
export async function findMissingRoot(path: string): Promise<string | undefined> {
  let missing: string | undefined;
  for (const candidate of [path, ...listAncestors(path)]) {
    if (await exists(candidate)) break;
    missing = candidate;
  }
  return missing;
}

/** Resolves the links of the part of `path` that exists. */
export async function resolveLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch {
    const parent = dirname(path);
    if (parent === path) return path;
    const realParent = await resolveLinks(parent);
    const resolved = join(realParent, basename(path));
    // A write through a dangling link creates its target.
    const target = await readlink(resolved).catch(() => undefined);
    return target === undefined ? resolved : resolve(realParent, target);
  }
}

async function readHeader(path: string): Promise<Buffer> {
  await using handle = await open(path);
  const { buffer, bytesRead } = await handle.read(Buffer.alloc(headerBytes));
  return buffer.subarray(0, bytesRead);
}

/** Opens only a regular file, since a read of a FIFO or a device could block. */
export async function inspectFile(path: string): Promise<FileAnswer> {
  const [realPath, stats] = await Promise.all([
    resolveLinks(path),
    stat(path).catch(() => undefined),
  ]);
  if (!stats?.isFile())
    return { realPath, type: !stats ? 'missing' : stats.isDirectory() ? 'directory' : 'other' };
  const file = { realPath, type: 'file', modifiedAt: stats.mtimeMs } as const;
  const isOversized = stats.size > textBytesMax;
  const bytes = await (isOversized ? readHeader(path) : readFile(path));
  const firstLine = bytes.toString('utf8', 0, headerBytes).split('\n', 1)[0]!;
  // A shell runs a script that has binary data after its first line.
  if (firstLine.includes('\0')) return file;
  return isOversized ? { ...file, firstLine } : { ...file, text: bytes.toString() };
}
