import { basename } from 'node:path';
import type { WorkspaceInspector } from '#engine';
import { isSecret, type WorkspaceAnswers } from '#guard';
import { findMissingRoot, inspectFile, resolveLinks } from './files.js';
import { inspectRepository } from './git.js';
import { inspectTree, isCommitted } from './tracked-files.js';
import { listDirectory, listFiles } from './walk.js';

export { readProjectSource } from './project-file.js';

/** Generous, so that a busy machine gives the same verdict as an idle one. */
const timeoutMs = 3_000;
const foundFilesMax = 200;

type Answerers = {
  [Kind in keyof WorkspaceAnswers]: (
    path: string,
    workspace: string,
  ) => Promise<WorkspaceAnswers[Kind] | undefined>;
};

async function findFiles(
  root: string,
  isMatch: (path: string) => boolean,
): Promise<string[] | undefined> {
  const paths = (await listFiles(root)).paths.filter(isMatch).slice(0, foundFilesMax);
  return paths.length > 0 ? paths : undefined;
}

const answerers: Answerers = {
  file: inspectFile,
  directory: listDirectory,
  descendants: listFiles,
  missingRoot: findMissingRoot,
  async realPath(path) {
    const realPath = await resolveLinks(path);
    return realPath === path ? undefined : realPath;
  },
  manifests: (root) => findFiles(root, (path) => basename(path) === 'package.json'),
  secretFiles: (root) => findFiles(root, (path) => isSecret(path.toLowerCase())),
  repository: inspectRepository,
  isCommitted,
  tree: inspectTree,
};

/** Answers from this machine's disk. */
export const localInspector: WorkspaceInspector = {
  async answerQuestion({ kind, path }, workspace) {
    const timeout = Promise.withResolvers<undefined>();
    const timer = setTimeout(timeout.resolve, timeoutMs, undefined);
    return await Promise.race([answerers[kind](path, workspace), timeout.promise])
      .catch(() => undefined)
      .finally(() => clearTimeout(timer));
  },
};
