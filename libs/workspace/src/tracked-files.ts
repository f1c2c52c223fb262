// What git could restore of a path.
import { createHash } from 'node:crypto';
import { lstat, readFile, readlink } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import type { WorkspaceAnswers } from '#guard';
import { runGit } from './git.js';
import { listFiles } from './walk.js';

const fileCountMax = 5_000;
const hashedBytesMax = 64_000_000;

interface Pathspec {
  directory: string;
  name: string;
  workspace: string;
}

async function createPathspec(path: string, workspace: string): Promise<Pathspec> {
  const isDirectory = (await lstat(path)).isDirectory();
  return isDirectory
    ? { directory: path, name: '.', workspace }
    : { directory: dirname(path), name: basename(path), workspace };
}

/** By absolute path, the object id of each entry of the index. */
async function loadIndex({ directory, name, workspace }: Pathspec): Promise<Map<string, string>> {
  const output = await runGit(directory, workspace, ['ls-files', '--stage', '-z', '--', name]);
  const entries = output.matchAll(/\d+ (\w+) \d\t([^\0]*)\0/g);
  return new Map(entries.map(([, id, path]) => [join(directory, path!), id!]));
}

function isBlob(content: Buffer, objectId: string): boolean {
  const algorithm = objectId.length === 40 ? 'sha1' : 'sha256';
  return (
    createHash(algorithm).update(`blob ${content.length}\0`).update(content).digest('hex') ===
    objectId
  );
}

/** Whether each tracked file under `path` has the bytes of the last commit, in the index and on disk. */
export async function isCommitted(path: string, workspace: string): Promise<boolean> {
  const pathspec = await createPathspec(path, workspace);
  const listStaged = ['diff-index', '--cached', '--name-only', 'HEAD', '--', pathspec.name];
  const [index, staged] = await Promise.all([
    loadIndex(pathspec),
    runGit(pathspec.directory, workspace, listStaged),
  ]);
  if (staged !== '' || index.size > fileCountMax) return false;
  let byteCount = 0;
  for (const [filePath, objectId] of index) {
    const stats = await lstat(filePath).catch(() => undefined);
    if (!stats) continue;
    byteCount += stats.size;
    if (byteCount > hashedBytesMax || !(stats.isFile() || stats.isSymbolicLink())) return false;
    const content = await (stats.isFile() ? readFile(filePath) : readlink(filePath, 'buffer'));
    if (!isBlob(content, objectId)) return false;
  }
  return true;
}

export async function inspectTree(
  path: string,
  workspace: string,
): Promise<WorkspaceAnswers['tree']> {
  const pathspec = await createPathspec(path, workspace);
  const [index, { paths, isComplete }] = await Promise.all([
    // Outside a repository, no file is tracked.
    loadIndex(pathspec).catch(() => new Map<string, string>()),
    pathspec.name === '.' ? listFiles(path) : { paths: [path], isComplete: true },
  ]);
  const untracked = paths.filter((filePath) => !index.has(filePath));
  if (!isComplete || untracked.length > fileCountMax) return { trackedCount: index.size };
  const untrackedFiles = await Promise.all(
    untracked.map(async (filePath) => {
      const { birthtimeMs, mtimeMs } = await lstat(filePath);
      // A file system without birth times reports 0.
      return { path: filePath, createdAt: birthtimeMs || mtimeMs };
    }),
  );
  return { trackedCount: index.size, untrackedFiles };
}
