import { statSync } from 'node:fs';
import type { ClusterLayout } from './layout.js';

type Settings = Record<string, string | number>;

export const loopback = '127.0.0.1';
export const clusterNamePrefix = 'standing-';

/** Passed on the command line, so that configuration files cannot override them. */
export function buildServerSettings(layout: ClusterLayout, port: number): Settings {
  return {
    ...buildIdentitySetting(layout),
    listen_addresses: loopback,
    port,
    // Socket paths are limited to about 100 bytes, and the home path may be longer.
    unix_socket_directories: '',
    fsync: 'on',
    synchronous_commit: 'on',
    // Each checkpoint causes full-page writes in the following commits.
    checkpoint_timeout: '15min',
    random_page_cost: 1.1,
    // JIT compilation and parallel workers cost more than these short queries.
    jit: 'off',
    max_parallel_workers_per_gather: 0,
    log_checkpoints: 'off',
    // A logged statement may contain call text, which must remain erasable.
    log_min_error_statement: 'panic',
    log_error_verbosity: 'terse',
  };
}

/** Appears in the process's command line, and distinguishes `layout.data` from its copies. */
export function buildIdentitySetting(layout: ClusterLayout): { cluster_name: string } {
  const { dev, ino } = statSync(layout.data, { bigint: true });
  return { cluster_name: `${clusterNamePrefix}${dev}-${ino}-data` };
}

export const toSettingArguments = (settings: Settings): string[] =>
  Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
