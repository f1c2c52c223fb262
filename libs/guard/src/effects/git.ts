import type { Effect } from '../effect.js';
import { isWithin } from '../paths/path-context.js';
import type { Invocation } from '../program.js';
import { hasUnknown, UNKNOWN } from '../text.js';
import type { WorkspaceAnswers } from '../workspace/questions.js';
import { describeExternalChange, describeLocalChange } from './command.js';
import { type EffectDescriber, getProgram, listWords } from './command.js';
import { describeConnection, findHost } from './hosts.js';

export interface PushTarget {
  remote: string;
  branches: string[];
  /** `remote` is a URL, a path or a name that the repository does not have. */
  isForeign: boolean;
  defaultBranch: string | undefined;
}

const branchChanger = /^(?:checkout|co|switch|branch|rebase|symbolic-ref|config|stash)$/;

function findRepository(cmd: Invocation): WorkspaceAnswers['repository'] | undefined {
  if (cmd.frame.scope.isRemote || cmd.parent?.hasOption('--git-dir')) return undefined;
  return cmd.analysis.findAnswer('repository', cmd.classifyPath('.').path);
}

/** Whether the call may have changed the current branch, or where git pushes it, before `cmd`. */
function mayHaveSwitchedBranch(cmd: Invocation): boolean {
  const { commands } = cmd.analysis;
  cmd.analysis.consumeBudget(commands.length);
  const isSwitch = (words: string[]): boolean =>
    /^(?:git|gh)$/.test(words[0]!) && words.slice(1, 8).some((word) => branchChanger.test(word));
  return Boolean(cmd.parent?.hasOption('-c --config-env')) || commands.slice(0, -1).some(isSwitch);
}

/** Parses `git push`. A part that is known only at run time is `UNKNOWN`. */
export function parsePushTarget(cmd: Invocation): PushTarget {
  const repository = findRepository(cmd);
  const [named = cmd.getValue('--repo'), ...refspecs] = cmd.operands;
  const remotes = repository?.remotes;
  const remote = named ?? (remotes?.length === 1 ? remotes[0]! : UNKNOWN);
  const current = (!mayHaveSwitchedBranch(cmd) && repository?.currentBranch) || UNKNOWN;
  const branches = (refspecs.length > 0 ? refspecs : ['HEAD']).map((refspec) => {
    const name = refspec.slice(refspec.lastIndexOf(':') + 1).replace(/^\+/, '');
    return /^(?:HEAD|@)$/.test(name) ? current : name.replace(/^(?:refs\/)?heads\//, '') || UNKNOWN;
  });
  const isForeign =
    named !== undefined &&
    (hasUnknown(named) || (/[:/]|^\./.test(named) && !remotes?.includes(named)));
  return {
    remote,
    branches: cmd.hasOption('--all --branches --mirror') ? [UNKNOWN] : branches,
    isForeign,
    defaultBranch: repository?.defaultBranch,
  };
}

export const describePush: EffectDescriber = (cmd) => {
  if (!/^(?:push|send-pack)$/.test(cmd.name))
    return [{ action: 'push', resource: `${UNKNOWN} ${UNKNOWN}`, reach: 'repository' }];
  const { remote, branches, isForeign } = parsePushTarget(cmd);
  const host = findHost(remote);
  const isLocal = !host && /^(?:temporary|workspace)$/.test(cmd.classifyPath(remote).zone);
  const reach = isForeign && !isLocal ? 'external' : 'repository';
  // A URL may contain credentials.
  const name = remote.replace(/(?<=:\/\/)[^/]*@/, '');
  const pushes = branches.map((branch): Effect => ({
    action: 'push',
    resource: `${name} ${branch}`,
    reach,
  }));
  return host ? [...pushes, ...describeConnection('send', host)] : pushes;
};

function getRepositoryRoot(cmd: Invocation): string {
  const { workspace } = cmd.analysis.pathContext;
  const { path } = cmd.classifyPath(cmd.parent?.getValue('--work-tree') ?? '.');
  return isWithin(path, workspace) ? workspace : path;
}

const describePaths = (cmd: Invocation, action: Effect['action'], paths: string[]): Effect[] =>
  paths.map((text) => {
    // A pathspec with a leading colon may select any file.
    const path = text.startsWith(':') ? getRepositoryRoot(cmd) : text;
    const { path: resource, zone } = cmd.classifyPath(path);
    return { action, resource, reach: zone === 'outside' ? 'external' : undefined };
  });

function listDiscardedPaths(cmd: Invocation): string[] {
  const { name, operands, trailingOperands } = cmd;
  if (name === 'clean') return operands.length > 0 ? operands : ['.'];
  if (name === 'restore' || name === 'rm') return operands;
  if (name === 'worktree') return operands.slice(1);
  if (name === 'mv') return operands.slice(-1);
  if (name !== 'checkout') return [];
  if (trailingOperands) return trailingOperands;
  if (operands.length > 1)
    return /^[./]|\.[a-z]+$/.test(operands[0]!) ? operands : operands.slice(1);
  return cmd.hasOption('-f --force') ? [] : operands;
}

export const describeDiscard: EffectDescriber = (cmd) => {
  const paths = listDiscardedPaths(cmd);
  return describePaths(cmd, 'delete', paths.length > 0 ? paths : [getRepositoryRoot(cmd)]);
};

/** The resource is the ref's path, as if it were not packed. */
export const describeRefDeletion: EffectDescriber = (cmd) => {
  const { name, operands } = cmd;
  const directory = { branch: 'refs/heads/', tag: 'refs/tags/', 'update-ref': '' }[name];
  const stash = operands[0] === 'clear' ? 'refs/stash' : `refs/stash/${operands[1] ?? 'stash@{0}'}`;
  const named = directory === undefined ? [] : operands.map((operand) => directory + operand);
  const refs = name === 'stash' ? [stash] : named;
  return describePaths(
    cmd,
    'delete',
    refs.map((ref) => `${getRepositoryRoot(cmd)}/.git/${ref}`),
  );
};

export const describeRepositoryChange: EffectDescriber = (cmd) => {
  const [verb = '', ...operands] = listWords(cmd);
  if (cmd.hasOption('--abort --quit') || cmd.isEnabled('--dry-run')) return [];
  if (/^(?:commit|commit-tree|ci|am)$/.test(verb)) return [{ action: 'commit', resource: UNKNOWN }];
  if (verb === 'merge') return [{ action: 'merge', resource: UNKNOWN }];
  if (verb === 'cherry-pick' || verb === 'revert')
    return cmd.isEnabled('-n --no-commit') ? [] : [{ action: 'commit', resource: UNKNOWN }];
  if (verb === 'rm') return cmd.hasOption('--cached') ? [] : describePaths(cmd, 'delete', operands);
  if (verb === 'mv')
    return [
      ...describePaths(cmd, 'move', operands.slice(0, -1)),
      ...describePaths(cmd, 'write', operands.slice(-1)),
    ];
  const host = /^(?:clone|fetch|pull)$/.test(verb) && findHost(operands[0] ?? '');
  return host ? describeConnection('fetch', host) : [];
};

/** A new remote URL is external, since a later push to a named remote is not. */
export const describeGitSetting: EffectDescriber = (cmd) => {
  const { args } = getProgram(cmd);
  const setsUrl =
    (cmd.name === 'remote' && cmd.operands.slice(2).some(findHost)) ||
    args.some((arg) =>
      /^(?:remote\..*\.(?:push)?url|url\..*insteadof|remote\.pushdefault|branch\..*remote)(?:=|$)/i.test(
        arg,
      ),
    );
  if (setsUrl || cmd.hasOption('--global --system')) return describeExternalChange(cmd);
  return cmd.parent && cmd.name !== 'clone' ? describeLocalChange(cmd) : [];
};
