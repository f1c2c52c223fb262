import type { Case, Invocation, Predicate } from '../../program.js';
import { define, reads } from '../../rule.js';

export const changesRepo = define.routine(
  'git.local',
  'It changes the local repository, and can be undone.',
);
export const pushes = define.unknown('git.push', 'It adds commits to a remote repository.');
export const rewritesHistory = define.unknown(
  'git.rewrite',
  'It moves local history, which the reflog keeps.',
);
export const configuresGit = define.unknown(
  'git.configure',
  'It changes how the repository behaves.',
);
export const forcePushes = define.dangerous(
  'git.force-push',
  'Push to a new branch, or merge the remote changes and push without force.',
);
export const pushesWithLease = define.unknown(
  'git.force-with-lease',
  'It rewrites a remote branch that is not the default one, unless someone else has pushed to it.',
);
export const deletesRemoteRef = define.dangerous(
  'git.delete-remote',
  'Let the user delete remote branches and tags.',
);
export const losesWork = define.dangerous(
  'git.discard',
  'Put the changes aside with `git stash -u`, which can be undone.',
);
export const deletesRef = define.dangerous(
  'git.delete-ref',
  'Leave the branch, tag or stash in place. `git branch -d` deletes only what is merged.',
);
export const overwritesBranch = define.dangerous(
  'git.overwrite-branch',
  'Make a branch with a new name, so that the commits on the old one stay in reach.',
);
export const erasesHistory = define.dangerous(
  'git.erase-history',
  'Work on a fresh clone, or let the user rewrite or prune the history.',
);

/** Whether `expiry` is shorter than the two weeks for which git keeps unreachable objects. */
export const isShortExpiry = (expiry: string): boolean =>
  !/^(?:never|false|(?:[2-9]|[1-9]\d+)[. ]weeks|(?:1[4-9]|[2-9]\d|[1-9]\d{2,})[. ]days|[1-9]\d*[. ](?:month|year))/.test(
    expiry,
  );

function isTemporaryRepo(cmd: Invocation): boolean {
  const paths = ['.', ...(cmd.parent?.getValues('--git-dir --work-tree') ?? [])];
  return paths.every((path) => cmd.classifyPath(path).zone === 'temporary');
}

/** Expands `cases` that lose local work so that they are routine in a temporary directory. */
export const toLossCases = (...cases: Case[]): Case[] =>
  cases.flatMap((lossCase) => {
    const when: Predicate = (cmd) => (lossCase.when?.(cmd) ?? true) && isTemporaryRepo(cmd);
    return [{ ...lossCase, rule: changesRepo, when }, lossCase];
  });

export const dryRun: Case = { rule: reads, when: (cmd) => cmd.isEnabled('-n --dry-run') };
