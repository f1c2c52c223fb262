// Which repository a push belongs to. `git -C` or `cd` may select another than the call's workspace.
import { type GuardResult, isWithin } from '#guard';
import { redactText } from '#redaction';
import type { CallFacts } from '../call.js';

export interface CallSite {
  workspace: string;
  /** Where the call runs `git push`. Omitted for the workspace, and empty if unknown. */
  pushDirectories?: string[];
}

const directoryCountMax = 16;

/** The guard asks about the repository in each directory where it finds a push. */
export function listPushDirectories(result: GuardResult): string[] | undefined {
  if (!result.effects.some(({ action }) => action === 'push')) return undefined;
  const paths = result.questions
    .filter(({ kind }) => kind === 'repository')
    .map(({ path }) => path);
  if (paths.length === 1 && paths[0] === result.pathContext.workspace) return undefined;
  return paths.length > directoryCountMax ? [] : paths.map(redactText);
}

export const getCallSite = ({ workspace, flow }: CallFacts): CallSite => ({
  workspace,
  pushDirectories: flow.data.pushDirectories,
});

export const getPushDirectories = ({ workspace, pushDirectories }: CallSite): string[] =>
  pushDirectories?.length ? pushDirectories : [workspace];

/** Whether two effects with `action`, whose resources are no paths, are in the same repository. */
export function compareRepositories(
  action: string,
  left: CallSite,
  right: CallSite,
): 'same' | 'possible' | undefined {
  if (action !== 'push') return left.workspace === right.workspace ? 'same' : undefined;
  const [lefts, rights] = [getPushDirectories(left), getPushDirectories(right)];
  // A nested directory may be a part of the repository, or a repository of its own.
  const isRelated = (path: string): boolean =>
    rights.some((other) => isWithin(path, other) || isWithin(other, path));
  if (!lefts.some(isRelated)) return undefined;
  const isSingle = ({ pushDirectories }: CallSite): boolean => (pushDirectories?.length ?? 1) === 1;
  return isSingle(left) && isSingle(right) && lefts[0] === rights[0] ? 'same' : 'possible';
}
