import type { Invocation } from '../../program.js';
import { extractCaptures, indexByWord, splitWords, UNKNOWN } from '../../text.js';
import { listSearchDirectories } from './manifests.js';
import { analyzeTask, forkInDirectory, listTexts, loadContents } from './run.js';
import { inspectScriptFile } from './script-file.js';

const messageHooks = 'prepare-commit-msg commit-msg';
const hooksBySubcommand = indexByWord({
  commit: `pre-commit ${messageHooks} post-commit post-rewrite`,
  'cherry-pick revert': 'prepare-commit-msg post-commit',
  'merge pull': `pre-merge-commit ${messageHooks} post-merge`,
  push: 'pre-push',
  rebase: 'pre-rebase post-checkout post-rewrite',
  'checkout switch': 'post-checkout',
  am: 'applypatch-msg pre-applypatch post-applypatch',
});
/** The hooks that `--no-verify` skips. */
const verifyingHook = /^(?:pre-(?:commit|merge-commit|push|rebase)|commit-msg)$/;
const hooksPathSetting = /^\s*(?:core\.)?hookspath\s*=\s*"?([^"\r]*)/i;

/** Returns the root of the repository that `cmd` works in, and its git directory. */
function findRepository(cmd: Invocation): { root: string; gitDirectory: string } | undefined {
  const directories = listSearchDirectories(cmd);
  const files = directories.map((directory) =>
    cmd.analysis.findAnswer('file', `${directory}/.git`),
  );
  const index = files.findIndex((file) => file && file.type !== 'missing');
  const { workspace } = cmd.analysis.pathContext;
  const root = directories[index] ?? (directories.includes(workspace) ? workspace : directories[0]);
  if (root === undefined) return undefined;
  const file = files[index];
  // A linked worktree uses the hooks of the main repository.
  const linked = file?.type === 'file' && /^gitdir: (.+)/.exec(file.text ?? '')?.[1];
  const gitDirectory = linked ? linked.replace(/\/worktrees\/[^/]+$/, '') : '.git';
  return { root, gitDirectory: forkInDirectory(cmd, root).classifyPath(gitDirectory).path };
}

/** Records `git config core.hooksPath DIRECTORY` as an edit of the repository's settings. */
export function recordHooksPath(cmd: Invocation, directory: string): void {
  const repository = findRepository(cmd);
  if (!repository) return;
  const path = `${repository.gitDirectory}/config`;
  cmd.analysis.addEffect({ action: 'write', resource: path });
  cmd.analysis.files.addWrite({ path, edits: [{ added: `hooksPath = ${directory}` }] });
}

/** Analyzes the hooks that git's `subcommand` runs. `cmd` has git's global options. */
export function inspectGitHooks(cmd: Invocation, subcommand: string, args: string[]): void {
  const names = splitWords(hooksBySubcommand.get(subcommand) ?? '');
  const repository = names.length > 0 && cmd.analysis.hasFileSources && findRepository(cmd);
  if (!repository) return;
  const { root, gitDirectory } = repository;
  const fork = forkInDirectory(cmd, root);
  const lines = listTexts(loadContents(fork, `${gitDirectory}/config`))
    .join('\n')
    .split('\n');
  const overrides = extractCaptures(cmd.getValues('-c'), hooksPathSetting);
  const configured = [
    `${gitDirectory}/hooks`,
    '.husky',
    ...extractCaptures(lines, hooksPathSetting),
  ];
  // Husky's `_` directory holds wrappers that run the hooks of its parent.
  const directories = (overrides.length > 0 ? overrides : configured).map((directory) =>
    directory.trim().replace(/(?<=\.husky)\/_\/?$/, ''),
  );
  const index = args.findLastIndex((arg) => /^--(?:no-)?verify$/.test(arg));
  const mayBeValue = /^-(?:\w*[mF]|-message|-file)?$|^--$/.test(args[index - 1] ?? '');
  const skipsVerification = args[index] === '--no-verify' && !mayBeValue;
  for (const directory of new Set(directories))
    for (const name of names.filter((hook) => !skipsVerification || !verifyingHook.test(hook))) {
      const path = `${directory}/${name}`;
      const contents = loadContents(fork, path);
      if (listTexts(contents).length === 0 && contents.oversizedFirstLine === undefined) continue;
      analyzeTask(fork, contents.isAuthored, () =>
        fork.addFinding(inspectScriptFile(fork, path, [UNKNOWN, UNKNOWN], 'execute')),
      );
    }
}
