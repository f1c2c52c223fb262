import { posix } from 'node:path';
import { hasUnknown, UNKNOWN } from '../text.js';

/** The location of a call. The guard reads no file system, so this is its only path context. */
export interface CallLocation {
  cwd?: string | undefined;
  /** The project root. Defaults to `cwd`. */
  workspace?: string | undefined;
  /** The agent's home directory. By default it is inferred from the workspace path. */
  home?: string | undefined;
  /** Standing's home directory and port, if they differ from the defaults. */
  standingHome?: string | undefined;
  standingPort?: number | undefined;
}

export interface PathContext {
  cwd: string;
  workspace: string;
  home: string;
  standingHome: string | undefined;
  standingPort: number | undefined;
  /** Whether a backslash is a path separator. */
  isWindows: boolean;
}

const pathCharactersMax = 4_096;
const homeInPath = /^\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/;
const placeholderHome = '/home/~';
/** Replaces a missing cwd. It is 8 levels deep, so that `../..` does not resolve to the home. */
const placeholderDirectory = '/~'.repeat(8);
const drive = /^[a-z]:(?:[\\/]|$)/i;

/** Prefixes under which the root directory is also reachable. */
const rootAlias =
  /^(?:\/proc\/[^/]+\/root|\/mnt\/c|\/c(?=\/Users\b)|\/private(?=\/(?:tmp|var|etc)\b))+(?=\/|$)/;

/** Fast path: most paths are already absolute and normalized. */
const normalizedPath = /^(?=\/(?:home|Users|tmp)\/)(?:\/\.?[\w@-][\w.@-]*)+$/;

export function resolvePathContext(location: CallLocation): PathContext {
  const toAbsolutePath = (path: string | undefined, home: string): string | undefined =>
    path ? resolvePath(path, home + placeholderDirectory, home) : undefined;
  const { cwd } = location;
  const rawWorkspace = location.workspace || cwd;
  const absoluteWorkspace = toAbsolutePath(rawWorkspace, placeholderHome);
  const inferHome = (): string => homeInPath.exec(absoluteWorkspace ?? '')?.[0] ?? placeholderHome;
  const home = toAbsolutePath(location.home, placeholderHome) ?? inferHome();
  const workspace =
    (rawWorkspace?.startsWith('/') ? absoluteWorkspace : toAbsolutePath(rawWorkspace, home)) ??
    home + placeholderDirectory;
  return {
    cwd: location.workspace && cwd ? resolvePath(cwd, workspace, home) : workspace,
    workspace,
    home,
    standingHome: toAbsolutePath(location.standingHome, home),
    standingPort: location.standingPort,
    isWindows: drive.test(rawWorkspace ?? ''),
  };
}

/** Returns an absolute path, normalized unless it has an unknown part, which `..` may follow. */
export function resolvePath(text: string, cwd: string, home: string): string {
  if (text.length > pathCharactersMax) return UNKNOWN;
  if (normalizedPath.test(text)) return text;
  let path = drive.test(text) ? `/${text.slice(2).replaceAll('\\', '/')}` : text;
  if (path.startsWith('~'))
    path = path.replace(/^~([^/]*)/, (_, user: string) => getUserHome(user, cwd, home));
  if (!path.startsWith('/') && !hasUnknown(path[0] ?? '')) path = `${cwd}/${path}`;
  if (path.length > pathCharactersMax) return UNKNOWN;
  if (hasUnknown(path)) return path;
  if (/\/\.{0,2}(?:\/|$)/.test(path)) path = posix.resolve(path);
  return path.replace(rootAlias, '') || '/';
}

function getUserHome(user: string, cwd: string, home: string): string {
  if (user === '') return home;
  if (user === '+') return cwd;
  if (!/^[a-z_][\w.-]*$/i.test(user)) return UNKNOWN;
  return user === 'root' ? '/root' : `/home/${user}`;
}

export const isWithin = (path: string, directory: string): boolean =>
  directory === '/' ||
  (path.startsWith(directory) &&
    (path.length === directory.length || path[directory.length] === '/'));

/** The directories above `path`, nearest first, without the root. */
export function listAncestors(path: string): string[] {
  const ancestors: string[] = [];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1))
    ancestors.push(path.slice(0, end));
  return ancestors;
}
