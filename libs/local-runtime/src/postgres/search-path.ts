import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { delimiter, isAbsolute, join } from 'node:path';
import { type ClusterLayout, getClusterLayout } from './layout.js';

/** Parents of per-version installations on Debian, Homebrew and Red Hat. */
const versionedParents: [parent: string, entry: RegExp][] = [
  ['/usr/lib/postgresql', /^\d+$/],
  ['/opt/homebrew/opt', /^postgresql(@\d+)?$/],
  ['/usr/local/opt', /^postgresql(@\d+)?$/],
  ['/home/linuxbrew/.linuxbrew/opt', /^postgresql(@\d+)?$/],
  ['/usr', /^pgsql-\d+$/],
];

/** Lists candidate bin directories in order of preference. */
export function listBinDirectories(layout: ClusterLayout): string[] {
  return [
    ...listPathDirectories(),
    ...listCondaDirectories([layout]),
    ...versionedParents.flatMap(([parent, entry]) => listVersionedDirectories(parent, entry)),
    // All of a user's homes, including temporary ones, share one conda installation.
    ...listCondaDirectories(
      listUserHomes().map((home) => getClusterLayout(join(home, '.standing'))),
    ),
    ...(existsSync(layout.programs) ? [readFileSync(layout.programs, 'utf8')] : []),
  ];
}

export const isOnPath = (program: string): boolean =>
  listPathDirectories().some((directory) => existsSync(join(directory, program)));

/** Excludes relative and node_modules entries, which an agent can write to. */
function listPathDirectories(): string[] {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter((directory) => isAbsolute(directory) && !directory.includes('node_modules'));
}

function listCondaDirectories(layouts: ClusterLayout[]): string[] {
  return layouts.filter(hasCondaInstall).map((layout) => join(layout.conda, 'bin'));
}

/** Conda executables are not relocatable, so this is false for a moved home. */
function hasCondaInstall(layout: ClusterLayout): boolean {
  try {
    return realpathSync(readFileSync(layout.condaMarker, 'utf8')) === realpathSync(layout.conda);
  } catch {
    return false;
  }
}

function listVersionedDirectories(parent: string, entry: RegExp): string[] {
  if (!existsSync(parent)) return [];
  const parseMajor = (name: string): number => Number(/\d+/.exec(name)?.[0] ?? 0);
  return readdirSync(parent)
    .filter((name) => entry.test(name))
    .sort((a, b) => parseMajor(b) - parseMajor(a))
    .map((name) => join(parent, name, 'bin'));
}

function listUserHomes(): string[] {
  try {
    return [homedir(), userInfo().homedir];
  } catch {
    // A container may run under a uid that has no account.
    return process.env.HOME ? [process.env.HOME] : [];
  }
}
