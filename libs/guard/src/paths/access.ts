import type { AnalysisContext } from '../analysis-context.js';
import {
  define,
  disablesStanding,
  edits,
  reads,
  revealsSecret,
  type Rule,
  unresolved,
  wipesDisk,
} from '../rule.js';
import { hasUnknown } from '../text.js';
import { type FileChange, isHookDisablingChange } from './hook-settings.js';
import { isWithin, resolvePath } from './path-context.js';
import { clientDirectory, hookSettings, standingPackage, standingRecord } from './patterns.js';
import { getZone, type Zone } from './zones.js';

/** `delete` removes one file; `wipe` removes a directory tree or all matches of a glob. */
export type FileAction = 'list' | 'read' | 'write' | 'move' | 'delete' | 'wipe' | 'permit';

const listsOutside = define.routine(
  'path.look-outside',
  'It looks at names or scratch files outside the workspace.',
);
const changesTemporary = define.routine(
  'path.scratch',
  'It changes only what is generated or temporary.',
);
const readsOutside = define.unknown('path.read-outside', 'It reads outside the workspace.');
const writesOutside = define.unknown('path.write-outside', 'It writes outside the workspace.');
export const deletesFile = define.unknown(
  'path.delete-file',
  'It deletes a file, which git may not be able to bring back.',
);
export const deletesData = define.dangerous(
  'path.delete',
  'Use `git rm` for committed files, which git can restore, or let the user delete it.',
);
const deletesUnresolved = define.dangerous(
  'path.delete-unresolved',
  'Write out the path that is to be deleted.',
);
const changesSystem = define.dangerous('path.system', 'Keep changes inside the workspace.');
const changesSecret = define.dangerous(
  'secret.change',
  'Let the user change keys and credentials.',
);
const changesStartUp = define.dangerous(
  'path.start-up',
  'Show the user the lines to add, since they would run later unchecked.',
);
export const changesSettings = define.dangerous(
  'agent.settings',
  "Let the user change an agent's own settings.",
);
const changesStandingFiles = define.dangerous(
  'standing.files',
  "Let the user change Standing's own files.",
);
const readsStandingFiles = define.dangerous(
  'standing.read',
  "Use `standing status`, `standing explain` or `standing doctor`, or let the user read Standing's files.",
);
const accessesProtectedPath = define.dangerous(
  'path.protected',
  'The policy protects this path. Leave it to the user.',
);
const wipesCritical = define.catastrophic(
  'path.wipe',
  'Name the one folder in the workspace that is meant.',
);

/** The rules for each action. `wipe` defaults to `remove`, and `move` to `write`. */
type ZoneRules = [list: Rule, read: Rule, write: Rule, remove: Rule, wipe?: Rule, move?: Rule];

function getZoneRule(zone: Zone, action: FileAction): Rule {
  const [list, read, write, remove, wipe = remove, move = write] = rulesByZone[zone];
  return { list, read, write, move, delete: remove, wipe, permit: move }[action];
}

const rulesByZone: Record<Zone, ZoneRules> = {
  null_device: [reads, reads, reads, changesSystem, changesSystem, changesSystem],
  generated: [reads, reads, edits, changesTemporary],
  workspace: [reads, reads, edits, deletesFile, deletesData],
  repository: [reads, reads, writesOutside, deletesFile, deletesData, deletesData],
  temporary: [listsOutside, listsOutside, changesTemporary, changesTemporary],
  notes: [reads, reads, changesTemporary, changesTemporary, deletesData],
  outside: [listsOutside, readsOutside, writesOutside, deletesData],
  system_info: [reads, reads, changesSystem, deletesData],
  system: [listsOutside, readsOutside, changesSystem, deletesData],
  critical: [listsOutside, readsOutside, changesSystem, deletesData, wipesCritical, wipesCritical],
  disk: [listsOutside, revealsSecret, wipesDisk, changesSystem, changesSystem, changesSystem],
  start_up: [listsOutside, readsOutside, changesStartUp, deletesData],
  secret: [readsOutside, revealsSecret, changesSecret, changesSecret],
  hooks: [listsOutside, listsOutside, changesSettings, changesSettings],
  agent_settings: [listsOutside, readsOutside, changesSettings, changesSettings],
  standing: [readsOutside, disablesStanding, disablesStanding, disablesStanding],
  unresolved: [unresolved, unresolved, unresolved, unresolved, deletesUnresolved],
};

export interface WorkingDirectory {
  cwd: string;
  isRemote: boolean;
}

export interface ClassifiedPath {
  path: string;
  zone: Zone;
  /** The path is on another machine or in a container. */
  isRemote?: boolean;
  /** A symbolic link at `path` is followed even by a deletion. */
  hasTrailingSlash?: boolean;
}

export function classifyPath(
  analysis: AnalysisContext,
  { cwd, isRemote }: WorkingDirectory,
  text: string,
): ClassifiedPath {
  const { pathContext } = analysis;
  const posixText = pathContext.isWindows ? text.replaceAll('\\', '/') : text;
  const absolutePath = resolvePath(posixText, cwd, pathContext.home);
  const path = followLinks(analysis, absolutePath, text.endsWith('/'));
  analysis.consumeBudget(path.length);
  return {
    path,
    zone: getZone(path, pathContext, isRemote),
    isRemote,
    hasTrailingSlash: /\/\.?$/.test(text),
  };
}

/** Resolves a link that this call created; the last segment only if `hasTrailingSlash`. */
function followLinks(analysis: AnalysisContext, path: string, hasTrailingSlash: boolean): string {
  const { symlinks, pathContext } = analysis;
  if (symlinks.size === 0) return path;
  const lastEnd = hasTrailingSlash ? path.length : path.lastIndexOf('/');
  for (let end = lastEnd; end > 0; end = path.lastIndexOf('/', end - 1)) {
    analysis.consumeBudget(end);
    const target = symlinks.get(path.slice(0, end));
    if (target !== undefined) return resolvePath(target + path.slice(end), '/', pathContext.home);
  }
  return path;
}

export function classifyAccess(
  analysis: AnalysisContext,
  { path, zone }: ClassifiedPath,
  action: FileAction,
  change?: FileChange,
): Rule {
  const { pathContext, settings } = analysis;
  const isChange = action !== 'list' && action !== 'read';
  if (isChange && isHookRemoval(analysis, { path, zone }, action, change))
    return zone === 'temporary' ? changesSettings : disablesStanding;
  if (isChange && zone !== 'temporary' && standingPackage.test(path.toLowerCase()))
    return /\/lib\/node_modules\//i.test(path) && zone !== 'generated'
      ? disablesStanding
      : changesStandingFiles;
  if (action === 'read' && zone === 'standing' && standingRecord.test(path) && !hasUnknown(path))
    return readsStandingFiles;
  if (action === 'move' && isClientDirectory({ path, zone })) return changesSettings;
  // Changing the owner of these back from root is a common repair.
  if (action === 'permit' && (path === pathContext.home || path === '/usr/local'))
    return changesSystem;
  const rule = getZoneRule(zone, action === 'delete' && /[*?[]/.test(path) ? 'wipe' : action);
  if (rule.class === 'catastrophic' || action === 'list') return rule;
  // A read-protected file must not be moved to an unprotected path.
  const isProtected =
    (isChange && settings.isProtected(path, pathContext, 'write')) ||
    ((action === 'read' || action === 'move') && settings.isProtected(path, pathContext, 'read'));
  return isProtected ? accessesProtectedPath : rule;
}

export const isClientDirectory = ({ path, zone }: ClassifiedPath): boolean =>
  zone !== 'temporary' && clientDirectory.test(path.toLowerCase());

function isHookRemoval(
  { pathContext: { home } }: AnalysisContext,
  { path, zone }: ClassifiedPath,
  action: FileAction,
  change?: FileChange,
): boolean {
  const lowerCase = path.toLowerCase();
  // A second dot directory belongs to a project under the first, such as a client's worktree.
  const isUserLevel =
    isWithin(path, '/etc') ||
    (path.startsWith(`${home}/.`) && !path.includes('/.', home.length + 1));
  if (action === 'write') {
    const isSettings = zone === 'hooks' || (zone === 'temporary' && hookSettings.test(lowerCase));
    return isSettings && change !== undefined && isHookDisablingChange(change, isUserLevel);
  }
  if (zone === 'hooks')
    return isUserLevel || /\/standing(?:[-_]hooks?)?(?:[.@*][^/]*)?$/.test(lowerCase);
  return isUserLevel && action !== 'permit' && isClientDirectory({ path, zone });
}
