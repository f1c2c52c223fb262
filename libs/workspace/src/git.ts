// Only plumbing commands that read git's objects and index are run. `git status` would run the
// repository's filters.
import { execFile } from 'node:child_process';
import { delimiter, isAbsolute } from 'node:path';
import { promisify } from 'node:util';
import { isWithin, type WorkspaceAnswers } from '#guard';

const timeoutMs = 2_000;
const outputBytesMax = 16_000_000;

/** A file system monitor, and a partial clone's fetch of a missing object, run configured programs. */
const safeOptions = [
  '-c',
  'core.fsmonitor=false',
  '-c',
  'protocol.allow=never',
  '--no-optional-locks',
  '--literal-pathspecs',
];

/** Rejects if git fails, as outside a repository. It never runs a `git` from `workspace`. */
export async function runGit(
  directory: string,
  workspace: string,
  args: string[],
): Promise<string> {
  const { PATH = '', HOME } = process.env;
  const searchPath = PATH.split(delimiter).filter(
    (entry) => isAbsolute(entry) && !isWithin(entry, workspace),
  );
  const { stdout } = await promisify(execFile)('git', [...safeOptions, '-C', directory, ...args], {
    env: { PATH: searchPath.join(delimiter), HOME, GIT_ALLOW_PROTOCOL: '' },
    timeout: timeoutMs,
    maxBuffer: outputBytesMax,
  });
  return stdout;
}

export async function inspectRepository(
  directory: string,
  workspace: string,
): Promise<WorkspaceAnswers['repository']> {
  const findTarget = (ref: string): Promise<string | undefined> =>
    runGit(directory, workspace, ['symbolic-ref', ref]).then(
      (target) => target.trim().replace(/^refs\/(?:heads|remotes\/[^/]+)\//, ''),
      () => undefined,
    );
  const [remotes, currentBranch, defaultBranch] = await Promise.all([
    runGit(directory, workspace, ['remote']),
    findTarget('HEAD'),
    findTarget('refs/remotes/origin/HEAD'),
  ]);
  return { currentBranch, defaultBranch, remotes: remotes.split('\n').filter(Boolean) };
}
