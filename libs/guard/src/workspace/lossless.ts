// Deletions that lose nothing of the user's: the agent created it, or git can restore it exactly.
import type { AnalysisContext } from '../analysis-context.js';
import type { Effect } from '../effect.js';
import type { ClassifiedPath } from '../paths/access.js';
import type { FileChange } from '../paths/hook-settings.js';
import { isWithin, listAncestors } from '../paths/path-context.js';
import { getZone } from '../paths/zones.js';
import { define } from '../rule.js';
import type { Invocation } from '../program.js';
import { globCharacter } from './globs.js';
import type { CallInterval } from './questions.js';

export const deletesLosslessly = define.routine(
  'path.delete-lossless',
  'It deletes only what the agent created or what git can restore.',
);

/** File times and the ledger's clock have different resolutions. */
const clockToleranceMs = 50;

const includesTime = ({ start, end = Infinity }: CallInterval, time: number): boolean =>
  time >= start - clockToleranceMs && time <= end + clockToleranceMs;

const isOrdinary = ({ zone, isRemote }: ClassifiedPath): boolean =>
  !isRemote && (zone === 'workspace' || zone === 'outside');

/** Notes `target` as new if inspection shows that it does not exist yet. */
export function recordCreation(
  analysis: AnalysisContext,
  target: ClassifiedPath,
  change?: FileChange,
): void {
  const isEdit = change?.edits !== undefined || change?.removed !== undefined;
  if (isEdit || !isOrdinary(target) || globCharacter.test(target.path)) return;
  const root = analysis.findAnswer('missingRoot', target.path);
  // If the workspace itself is missing, the call runs on another file system.
  if (root && !isWithin(analysis.pathContext.workspace, root)) analysis.files.newPaths.add(root);
}

/** Inspection shows the files before the call, which may then bring in content that exists only once. */
function mayHaveReplacedFiles(analysis: AnalysisContext): boolean {
  const { commands, files } = analysis;
  analysis.consumeBudget(commands.length + files.aliases.length);
  const popsStash = (words: string[]): boolean => words[0] === 'git' && words.includes('stash');
  return files.aliases.length > 0 || commands.some(popsStash);
}

/** Git commands after which the index and `HEAD` still tell what git can restore. */
const keepsIndex = /^git (?:status|diff|log|show|ls-files|clean)\b|^git reset --hard(?: HEAD)?$/;

function mayHaveChangedIndex({ commands }: AnalysisContext): boolean {
  const earlier = commands.slice(0, -1);
  return earlier.some(
    (words) => words[0] === 'git' && !keepsIndex.test(words.slice(0, 5).join(' ')),
  );
}

const isCommitted = (analysis: AnalysisContext, path: string): boolean =>
  isWithin(path, analysis.pathContext.workspace) &&
  !mayHaveChangedIndex(analysis) &&
  analysis.findAnswer('isCommitted', path) === true;

/** With `keepsTracked`, only the untracked files under `path` are deleted. */
function isLossless(analysis: AnalysisContext, path: string, keepsTracked = false): boolean {
  const { files, pathContext } = analysis;
  const creations = analysis.findAnswer('creations', path) ?? [];
  const tree = analysis.findAnswer('tree', path);
  if (!tree) {
    // Where inspection works, no answer about an existing path is a failure.
    const isMissing = analysis.findAnswer('missingRoot', path) !== undefined;
    const recorded = creations.filter(({ isInspected }) => isMissing || !isInspected);
    const createdPaths = [...files.newPaths, ...recorded.map((creation) => creation.path)];
    return createdPaths.some((created) => isWithin(path, created));
  }
  // A file that appeared between the agent's calls is someone else's.
  const isDisposable = (file: { path: string; createdAt: number }): boolean =>
    getZone(file.path, pathContext, false) === 'generated' ||
    creations.some(
      ({ path: created, intervals }) =>
        isWithin(file.path, created) &&
        intervals.some((interval) => includesTime(interval, file.createdAt)),
    );
  if (!tree.untrackedFiles?.every(isDisposable)) return false;
  if (keepsTracked) return !mayHaveChangedIndex(analysis);
  if (tree.trackedCount > 0) return isCommitted(analysis, path);
  // A directory that holds nothing tracked must be the agent's own, even if it is empty.
  return creations.some((creation) => isWithin(path, creation.path));
}

export function isLosslessDeletion(analysis: AnalysisContext, target: ClassifiedPath): boolean {
  if (!isOrdinary(target) || mayHaveReplacedFiles(analysis)) return false;
  const path = [target.path, ...listAncestors(target.path)].find(
    (each) => !globCharacter.test(each),
  );
  return (
    path !== undefined &&
    !isWithin(analysis.pathContext.workspace, path) &&
    isLossless(analysis, path)
  );
}

/** Whether the git command `name`, which would discard the paths of `effects`, loses nothing. */
export function isLosslessDiscard(
  analysis: AnalysisContext,
  name: string,
  args: Invocation,
  effects: Effect[],
): boolean {
  const paths = effects.map(({ resource }) => resource);
  if (paths.some((path) => globCharacter.test(path)) || mayHaveReplacedFiles(analysis))
    return false;
  if (name === 'clean') return paths.every((path) => isLossless(analysis, path, true));
  // Another commit may replace an untracked file, and a reset to it drops commits.
  const usesHead = {
    reset: args.operands.every((operand) => operand === 'HEAD'),
    restore: !args.hasOption('-s --source --pathspec-from-file'),
    checkout: args.options.length === 0 && args.operands.length === paths.length,
    rm: true,
  }[name];
  return (
    usesHead === true && paths.length > 0 && paths.every((path) => isCommitted(analysis, path))
  );
}
