// Symbolic links and moves, of this call, of earlier calls and on disk.
import { posix } from 'node:path';
import { type AnalysisContext, tooComplex } from '../analysis-context.js';
import type { ClassifiedPath, FileAction } from './access.js';
import type { FileChange } from './hook-settings.js';
import { isWithin, listAncestors, resolvePath } from './path-context.js';
import { getZone } from './zones.js';

const linkCountMax = 40;

/** The paths that `path` leads to through one link that the agent made. */
function listAgentTargets(analysis: AnalysisContext, path: string): string[] {
  const recorded = (analysis.findAnswer('links', path) ?? []).map((link) => [
    link.path,
    link.origin,
  ]);
  const own =
    analysis.symlinks.size === 0
      ? []
      : [path, ...listAncestors(path)].map((link) => [link, analysis.symlinks.get(link)]);
  analysis.consumeBudget(((own.length + recorded.length) * path.length) / 64);
  return [...own, ...recorded].flatMap(([link, target]) =>
    target ? resolvePath(target + path.slice(link!.length), '/', analysis.pathContext.home) : [],
  );
}

function findDiskTarget(analysis: AnalysisContext, path: string): string | undefined {
  const { workspace, home } = analysis.pathContext;
  const realPath = analysis.findAnswer('realPath', path);
  if (realPath === undefined) return undefined;
  // The workspace or the home may itself be reached through a link.
  const roots = [workspace, home].map((root) => [root, analysis.findAnswer('realPath', root)]);
  const [root, realRoot] = roots.find(([, real]) => real && isWithin(realPath, real)) ?? [];
  return resolvePath(realRoot ? root + realPath.slice(realRoot.length) : realPath, '/', home);
}

/** The other paths that `path` may lead to through symbolic links. */
export function findLinkTargets(analysis: AnalysisContext, path: string): string[] {
  const paths = new Set([path]);
  for (const current of paths) {
    if (paths.size > linkCountMax) {
      analysis.addFinding(tooComplex, path);
      break;
    }
    for (const target of listAgentTargets(analysis, current)) paths.add(target);
    paths.add(findDiskTarget(analysis, current) ?? current);
  }
  return [...paths].slice(1);
}

/** The original paths of the moved content that is at, under or above `path`. */
export function findMoveOrigins(analysis: AnalysisContext, path: string): string[] {
  const isDisposable = (target: string): boolean =>
    /^(?:temporary|generated)$/.test(getZone(target, analysis.pathContext, false));
  // A file that an earlier session renamed is an ordinary file under its new name.
  const recorded = (analysis.findAnswer('moves', path) ?? []).filter(
    (move) => move.isSameSession || isDisposable(move.path),
  );
  return [...new Set(analysis.moves.findOrigins(path, recorded))];
}

export function recordMove(analysis: AnalysisContext, source: string, target: string): void {
  const origins = new Set([source, ...findMoveOrigins(analysis, source)]);
  analysis.moves.recordMove(source, target, origins);
  for (const origin of origins)
    analysis.files.aliases.push({ type: 'move', path: target, origin, source });
}

export function recordLink(analysis: AnalysisContext, path: string, origin: string): void {
  analysis.symlinks.set(path, origin);
  analysis.files.aliases.push({ type: 'link', path, origin });
}

/** The other paths that `action` on `target` reaches. A deletion or a move acts on a link itself. */
export function listLinkedPaths(
  analysis: AnalysisContext,
  { path, zone, hasTrailingSlash }: ClassifiedPath,
  action: FileAction,
  change: FileChange | undefined,
): string[] {
  if (action === 'list' || /^(?:null_device|system|system_info|disk)$/.test(zone)) return [];
  const followsLink = action === 'read' || (action === 'write' && !change?.replacesLink);
  if ((followsLink || hasTrailingSlash) && !path.includes('*'))
    return findLinkTargets(analysis, path);
  const parent = listAncestors(path).find((ancestor) => !ancestor.includes('*'));
  if (parent === undefined) return [];
  return findLinkTargets(analysis, parent).map((target) =>
    posix.join(target, path.slice(parent.length)),
  );
}
