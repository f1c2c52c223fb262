import { canMatchGlob, type Effect, isWithin } from '#guard';
import type { RecordedEffect } from './call-record.js';

/** How much of an earlier effect a new one reaches. */
export type Overlap = 'whole' | 'part' | 'possible';

/** The actions that reach what the key, an earlier action on a path, would have reached. */
const reachingActions: Partial<Record<Effect['action'], Effect['action'][]>> = {
  read: ['read'],
  write: ['write', 'move', 'delete'],
  move: ['move', 'delete'],
  delete: ['delete'],
};

export const isPathEffect = ({ action }: Effect): boolean => action in reachingActions;

/** Git discards either the changes to tracked files or the untracked files, never a whole path. */
function getSelection({ program, resource }: RecordedEffect): string {
  if (/\bgit\b/.test(program)) return program.endsWith(' clean') ? 'untracked' : 'changes';
  const isFiltered =
    /\brsync\b/.test(program) || (/\b(?:find|fd)\b/.test(program) && resource.includes('*'));
  return isFiltered ? 'filtered' : 'all';
}

/** `workspace` is that of the earlier call. */
export function findOverlap(
  earlier: RecordedEffect,
  effect: RecordedEffect,
  workspace: string,
): Overlap | undefined {
  if (isPathEffect(earlier)) return findPathOverlap(earlier, effect, workspace);
  // Without the earlier rule it is a safer alternative, as a plain push is to a forced one.
  if (effect.action !== earlier.action || (earlier.rule && effect.rule !== earlier.rule))
    return undefined;
  const [left, right] = [earlier.resource, effect.resource];
  if (left === right) return left.includes('*') ? 'possible' : 'whole';
  if (effect.action === 'push' && mayBeSameRemoteBranch(left, right)) return 'possible';
  return canMatchGlob(left, right) || canMatchGlob(right, left) ? 'possible' : undefined;
}

/** A URL may be that of the named remote. */
function mayBeSameRemoteBranch(left: string, right: string): boolean {
  const [[leftRemote = '', leftBranch], [rightRemote = '', rightBranch]] = [
    left.split(' '),
    right.split(' '),
  ];
  return leftBranch === rightBranch && leftRemote.includes(':') !== rightRemote.includes(':');
}

function findPathOverlap(
  earlier: RecordedEffect,
  effect: RecordedEffect,
  workspace: string,
): Overlap | undefined {
  if (!reachingActions[earlier.action]!.includes(effect.action) || isSafer(earlier, effect))
    return undefined;
  const [earlierPath, path] = [toDirectory(earlier.resource), toDirectory(effect.resource)];
  if (earlierPath.includes('*')) {
    const isMatch = earlierPath.startsWith('/') && canMatchGlob(earlierPath, path);
    return isMatch || earlierPath === path ? 'possible' : undefined;
  }
  // A refusal for the whole workspace, such as of `git reset --hard`, is not one for each file.
  const isWorkspaceWide = isWithin(workspace, earlierPath);
  const [earlierSelection, selection] = [getSelection(earlier), getSelection(effect)];
  const isSameSelection = selection === earlierSelection;
  if (path !== earlierPath && isWithin(path, earlierPath)) {
    if (isWorkspaceWide) return undefined;
    return isSameSelection || (earlierSelection === 'all' && selection !== 'changes')
      ? 'part'
      : 'possible';
  }
  if (path !== earlierPath && effect.action === 'write' && !effect.rule) return undefined;
  if (isWithin(earlierPath, path)) {
    // The changes whose discarding was refused may have been committed since.
    if (selection === 'changes' && path !== earlierPath) return 'possible';
    const isCovered =
      isSameSelection ||
      selection === 'all' ||
      (selection === 'untracked' && earlierSelection === 'all');
    return isCovered || (path === earlierPath && selection === 'filtered' && !isWorkspaceWide)
      ? 'whole'
      : 'possible';
  }
  return canMatchAncestor(path, earlierPath) ? 'possible' : undefined;
}

/** Git can undo what it does under no high-risk rule, as with `git rm`. */
function isSafer(earlier: RecordedEffect, effect: RecordedEffect): boolean {
  if (!earlier.rule || effect.rule) return false;
  return effect.action !== 'delete' || /(?:^| )(?:git|trash|trash-put)\b/.test(effect.program);
}

/** All entries of a directory stand for the directory. */
const toDirectory = (path: string): string => path.replace(/(?<=.)\/\.?\*$/, '');

/** Whether `pattern` may match `path` or a directory that holds it. */
function canMatchAncestor(pattern: string, path: string): boolean {
  const ancestor = path.split('/', pattern.split('/').length).join('/');
  return canMatchGlob(pattern, path) || canMatchGlob(pattern, ancestor);
}
