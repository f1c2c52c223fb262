import { hash } from 'node:crypto';
import {
  chmodSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { findCondaPrefix, replacePrefix } from './conda-prefix.js';
import type { ClusterLayout } from './layout.js';

/**
 * PostgreSQL checks its own real path, so another account cannot run it from a private directory,
 * even through a descriptor. Copies `postgres` and `initdb`, and no data, to a world-readable
 * directory that links to `inheritedPrefix`. Returns the new bin directory.
 */
export function stageExecutables(
  layout: ClusterLayout,
  prefix: string,
  inheritedPrefix: string,
): string {
  removeStagedExecutables(layout);
  const staging = getStagingDirectory(layout);
  const bin = join(staging, 'bin');
  mkdirSync(bin, { recursive: true });
  for (const directory of [staging, bin]) chmodSync(directory, 0o755);
  for (const name of ['lib', 'share'])
    symlinkSync(join(inheritedPrefix, name), join(staging, name));

  const condaPrefix = findCondaPrefix(prefix);
  for (const name of ['postgres', 'initdb']) {
    const executable = readFileSync(join(prefix, 'bin', name));
    if (condaPrefix) replacePrefix(executable, condaPrefix, inheritedPrefix);
    writeFileSync(join(bin, name), executable);
    chmodSync(join(bin, name), 0o755);
  }
  return bin;
}

export function removeStagedExecutables(layout: ClusterLayout): void {
  rmSync(getStagingDirectory(layout), { recursive: true, force: true });
}

export function isWorldTraversable(directory: string): boolean {
  if ((statSync(directory).mode & 0o001) === 0) return false;
  return directory === dirname(directory) || isWorldTraversable(dirname(directory));
}

/** Unlike /tmp, /var/cache is writable only by root, allows execution and is not purged. */
function getStagingDirectory(layout: ClusterLayout): string {
  const homeDigest = hash('sha256', realpathSync(layout.home));
  return `/var/cache/standing-postgres-${homeDigest.slice(0, 16)}`;
}
