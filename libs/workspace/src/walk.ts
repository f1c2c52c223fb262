import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { WorkspaceAnswers } from '#guard';

const directoryCountMax = 2_000;
const entryCountMax = 50_000;

/** Installed dependencies and caches, which hold nothing of the project's own. */
const dependencyDirectory = /^(?:node_modules|\.?venv|site-packages|__pycache__)$/;

export interface FileList {
  /** Shallowest first. A symbolic link counts as a file, and a `.git` directory as one too. */
  paths: string[];
  isComplete: boolean;
}

export async function listDirectory(path: string): Promise<WorkspaceAnswers['directory']> {
  const names = await readdir(path);
  return { names: names.slice(0, entryCountMax), isComplete: names.length <= entryCountMax };
}

export async function listFiles(root: string): Promise<FileList> {
  const list: FileList = { paths: [], isComplete: true };
  const directories = [root];
  let entryCount = 0;
  for (const [index, directory] of directories.entries()) {
    if (index === directoryCountMax || entryCount > entryCountMax)
      return { ...list, isComplete: false };
    const entries = await readdir(directory, { withFileTypes: true }).catch(() => undefined);
    list.isComplete &&= entries !== undefined;
    for (const entry of entries ?? []) {
      entryCount += 1;
      const path = join(directory, entry.name);
      if (!entry.isDirectory() || entry.name === '.git') list.paths.push(path);
      else if (!dependencyDirectory.test(entry.name)) directories.push(path);
    }
  }
  return list;
}
