import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readIfPresent } from './files.js';
import type { ClusterLayout } from './layout.js';

const portLineIndex = 3;
const statusLineIndex = 7;
const getPidFilePath = (layout: ClusterLayout): string => join(layout.data, 'postmaster.pid');

export function readPidFile(
  layout: ClusterLayout,
): { pid: number; port: number; ready: boolean } | undefined {
  const lines = readIfPresent(getPidFilePath(layout))?.split('\n') ?? [];
  // Single-user mode writes its pid negated.
  const pid = Math.abs(Number.parseInt(lines[0] ?? '', 10));
  return pid > 0
    ? { pid, port: Number(lines[portLineIndex]), ready: lines[statusLineIndex]?.trim() === 'ready' }
    : undefined;
}

export function removePidFile(layout: ClusterLayout): void {
  rmSync(getPidFilePath(layout), { force: true });
}
