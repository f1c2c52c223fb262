import { spawnSync } from 'node:child_process';
import { closeSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { lockFile } from '#local-runtime/process';
import { readIfPresent } from './files.js';
import { type ClusterLayout, getClusterLayout } from './layout.js';
import { readPidFile, removePidFile } from './pid-file.js';
import { buildIdentitySetting, clusterNamePrefix } from './settings.js';
import { stopPostgres } from './shutdown.js';

/**
 * Stops a server that outlived its service, and removes its pid file. The caller must hold the home
 * lock. The pid may be reused or belong to the original of a copied home, so only a process with
 * this directory's `cluster_name` is signalled.
 */
export async function stopOrphanedServer(layout: ClusterLayout): Promise<void> {
  const pid = readPidFile(layout)?.pid;
  if (pid !== undefined) {
    if (isExternalServer(layout, pid)) {
      throw new Error(
        `A PostgreSQL that Standing did not start (pid ${pid}) is running on ${layout.data}. ` +
          'Stop it first.',
      );
    }
    const name = buildIdentitySetting(layout).cluster_name;
    await stopPostgres(pid, () => readCommandLine(pid).includes(name));
  }
  removePidFile(layout);
}

/** Does nothing if a running service holds the home lock. */
export async function stopAbandonedCluster(home: string): Promise<void> {
  const layout = getClusterLayout(home);
  const lock = existsSync(layout.data) ? lockFile(layout.lock) : undefined;
  if (lock !== undefined) await stopOrphanedServer(layout).finally(() => closeSync(lock));
}

function isExternalServer(layout: ClusterLayout, pid: number): boolean {
  const lastOptions = readIfPresent(join(layout.data, 'postmaster.opts'));
  if (lastOptions === undefined || lastOptions.includes(`cluster_name=${clusterNamePrefix}`))
    return false;
  return /(^|\/)(postgres|postmaster)(\s|$)/.test(readCommandLine(pid));
}

/** Has no arguments once the process has exited, even if it is a zombie. */
function readCommandLine(pid: number): string {
  if (process.platform === 'linux') {
    return (readIfPresent(`/proc/${pid}/cmdline`) ?? '').replaceAll('\0', ' ');
  }
  return spawnSync('/bin/ps', ['-ww', '-o', 'command=', '-p', String(pid)], { encoding: 'utf8' })
    .stdout;
}
