import { hasUnknown } from '../text.js';
import { isWithin, type PathContext } from './path-context.js';
import * as names from './patterns.js';

export type Zone =
  | 'null_device'
  | 'generated'
  | 'workspace'
  | 'repository'
  | 'temporary'
  | 'notes'
  | 'outside'
  | 'system_info'
  | 'system'
  | 'critical'
  | 'disk'
  | 'start_up'
  | 'secret'
  | 'hooks'
  | 'agent_settings'
  | 'standing'
  | 'unresolved';

const glob = /[*?[]/;
/** A last segment that matches every entry of a directory, such as `*` or `.[!.]*`. */
const matchAllSegment = /\/(?:\.?(?:\[[^\]/]*\]|\?)*\*+(?:\.\*)?)$/;

/** With `isRemote`, no path is in the workspace. */
export function getZone(absolutePath: string, context: PathContext, isRemote: boolean): Zone {
  const path = absolutePath.toLowerCase();
  if (names.nullDevice.test(path)) return 'null_device';
  if (names.disk.test(path)) return 'disk';
  const isResolved = !hasUnknown(path);
  if (isResolved && isCritical(stripMatchAllSegments(absolutePath), context)) return 'critical';
  const nameZone = findZoneByName(glob.test(path) ? expandSensitiveGlobs(path) : path, context);
  if (!isResolved) return nameZone ?? 'unresolved';
  const locationZone = getZoneByLocation(absolutePath, path, context);
  const isInProject = locationZone === 'workspace' || locationZone === 'generated';
  if (context.standingHome && isWithin(path, context.standingHome.toLowerCase())) return 'standing';
  // A `.env` or `.standing` in a temporary directory is test data, not a secret.
  if (!nameZone || locationZone === 'temporary')
    return isRemote && isInProject ? 'outside' : locationZone;
  if (isInProject && nameZone === 'standing') return 'secret';
  const isSample = isInProject && names.samples.test(path.slice(context.workspace.length));
  return nameZone === 'hooks' && isSample ? 'agent_settings' : nameZone;
}

function stripMatchAllSegments(path: string): string {
  while (path.endsWith('*') && matchAllSegment.test(path))
    path = path.slice(0, path.lastIndexOf('/'));
  return path || '/';
}

function isCritical(path: string, { home }: PathContext): boolean {
  const lowerCase = path.toLowerCase();
  if (names.critical.test(lowerCase) || (isWithin(home, path) && !/^\/(?:var\/)?tmp$/.test(path)))
    return true;
  if (!path.startsWith('/') || path.includes('/', 1) || !glob.test(path)) return false;
  return names.criticalRootNames.some((name) => canMatchGlob(lowerCase.slice(1), name));
}

/** Compares only the literal parts of `pattern`, in order: linear time, with false positives. */
export function canMatchGlob(pattern: string, name: string): boolean {
  const [start, end] = [pattern.indexOf('['), pattern.lastIndexOf(']')];
  const hasBrackets = start !== -1 && end > start;
  const simplified = hasBrackets ? `${pattern.slice(0, start)}*${pattern.slice(end + 1)}` : pattern;
  const literals = simplified.split(/[*?[\]]/);
  if (literals.length === 1 || !name.startsWith(literals[0]!) || !name.endsWith(literals.at(-1)!))
    return false;
  let offset = 0;
  return literals.every((literal) => {
    const index = name.indexOf(literal, offset);
    offset = index + literal.length;
    return index !== -1;
  });
}

/** A shell's `*` skips dotfiles, so only segments that start with a dot are expanded. */
const expandSensitiveGlobs = (path: string): string =>
  path.replace(/(?<=\/)\.[^/]*/g, (segment: string, index: number) => {
    const isInHome = /^\/(?:(?:home|users)\/[^/]+|root)\/$/.test(path.slice(0, index));
    const candidates = isInHome ? names.sensitiveDotNames : names.sensitiveDotNames.slice(1);
    return candidates.find((name) => canMatchGlob(segment, name)) ?? segment;
  });

function findZoneByName(path: string, { standingHome, home }: PathContext): Zone | undefined {
  if (names.standingDirectory.test(path)) return 'standing';
  if (standingHome && isWithin(path, standingHome.toLowerCase())) return 'standing';
  if (names.isSecret(path) || path === `${home.toLowerCase()}/.npmrc`) return 'secret';
  if (names.hookSettings.test(path)) return 'hooks';
  if (names.otherAgentSettings.test(path)) return 'agent_settings';
  return names.startUp.test(path) ? 'start_up' : undefined;
}

function getZoneByLocation(path: string, lowerCase: string, context: PathContext): Zone {
  const { workspace, home } = context;
  const relativePath = isWithin(path, workspace) ? lowerCase.slice(workspace.length) : undefined;
  if (names.agentNotes.test(lowerCase)) return 'notes';
  // A workspace at the home or root directory is not treated as a project.
  if (relativePath !== undefined && !isWithin(home, workspace) && !isSystem(workspace)) {
    if (/\/\.git(?:\/|$)/.test(relativePath)) return 'repository';
    return names.isGenerated(relativePath) ? 'generated' : 'workspace';
  }
  const temporaryRoot = names.temporary.exec(lowerCase)?.[0];
  if (temporaryRoot) {
    const containsDirectory = (directory: string): boolean => {
      const root = names.temporary.exec(directory.toLowerCase())?.[0] ?? '';
      return root === temporaryRoot || canMatchGlob(temporaryRoot, root);
    };
    const coversProject = containsDirectory(workspace) || containsDirectory(home);
    return coversProject || matchAllSegment.test(temporaryRoot) ? 'outside' : 'temporary';
  }
  // In the home, only unambiguous build output is generated. Dot directories hold installed tools.
  const isInHome = workspace === home && relativePath && !relativePath.startsWith('/.');
  if (isInHome && names.generatedAnywhere.test(relativePath)) return 'generated';
  if (names.systemInformation.test(lowerCase)) return 'system_info';
  return names.system.test(lowerCase) && !isWithin(path, home) ? 'system' : 'outside';
}

const isSystem = (workspace: string): boolean =>
  (names.critical.test(workspace.toLowerCase()) && workspace !== '/srv') ||
  /^\/(?:etc|boot|dev|proc|sys)\/|^\/tmp$/.test(workspace);
