import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { toIdentifier } from './ids.js';

export interface ProjectContext {
  /** The same for a repository and all its worktrees. */
  scope: string;
  /** The checkout root, or the directory itself outside a repository. */
  workspace: string;
}

const isWithin = (path: string, directory: string): boolean =>
  path === directory || path.startsWith(join(directory, sep));

const resolveRealPath = (path: string): string =>
  existsSync(path) ? realpathSync.native(path) : path;

/** Reads git's files directly: spawning git would take longer than the rest of the hook. */
export function resolveProjectContext(cwd: string): ProjectContext {
  const directory = resolve(cwd);
  const checkout = findCheckoutRoot(directory) ?? findCheckoutRoot(resolveRealPath(directory));
  const home = resolveRealPath(homedir());
  const path = resolveRealPath(checkout ? resolveRepositoryRoot(checkout) : directory);
  const name = isWithin(path, home) ? join('~', path.slice(home.length)) : path;
  const scope = toIdentifier(`${checkout ? 'repo' : 'dir'}:${name}`);
  return { scope, workspace: checkout ?? directory };
}

/** Stops at the home directory, so that a dotfiles repository does not contain every project. */
function findCheckoutRoot(start: string): string | undefined {
  for (let directory = start; directory !== dirname(directory); directory = dirname(directory)) {
    if (directory !== start && directory === homedir()) break;
    if (existsSync(join(directory, '.git'))) return directory;
  }
  return undefined;
}

/** A worktree's `.git` file points to a directory whose `commondir` points to the main `.git`. */
function resolveRepositoryRoot(checkout: string): string {
  const gitPath = join(checkout, '.git');
  if (!statSync(gitPath).isFile()) return checkout;
  const target = readFileSync(gitPath, 'utf8').replace('gitdir:', '').trim();
  const gitDirectory = resolve(checkout, target);
  const commonDirPath = join(gitDirectory, 'commondir');
  if (!existsSync(commonDirPath)) return checkout;
  const common = resolve(gitDirectory, readFileSync(commonDirPath, 'utf8').trim());
  return basename(common) === '.git' ? dirname(common) : common;
}
