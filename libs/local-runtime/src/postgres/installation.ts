import { spawnSync } from 'node:child_process';
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ClusterLayout } from './layout.js';
import { listBinDirectories } from './search-path.js';

export const minMajorVersion = 14;
const versionTimeoutMs = 10_000;

export interface PostgresInstallation {
  binDirectory: string;
  major: number;
}

/** Returns the first installation of `preferredMajor`, or else the first supported one. */
export function findInstallation(
  layout: ClusterLayout,
  preferredMajor?: number,
): PostgresInstallation | undefined {
  let fallback: PostgresInstallation | undefined;
  for (const binDirectory of listBinDirectories(layout)) {
    const installation = inspectInstallation(binDirectory);
    if (!installation || installation.major < minMajorVersion) continue;
    if (preferredMajor === undefined || installation.major === preferredMajor) return installation;
    fallback ??= installation;
  }
  return fallback;
}

function inspectInstallation(candidate: string): PostgresInstallation | undefined {
  if (!existsSync(join(candidate, 'postgres'))) return undefined;
  const binDirectory = dirname(realpathSync(join(candidate, 'postgres')));
  if (!existsSync(join(binDirectory, 'initdb'))) return undefined;
  const { status, stdout } = spawnSync(join(binDirectory, 'postgres'), ['--version'], {
    encoding: 'utf8',
    timeout: versionTimeoutMs,
  });
  const major = status === 0 ? /\(PostgreSQL\) (\d+)/.exec(stdout)?.[1] : undefined;
  return major ? { binDirectory, major: Number(major) } : undefined;
}
