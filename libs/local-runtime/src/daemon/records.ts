import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeHomeFile } from '#config';
import { getProcessStartTime } from '#local-runtime/process';
import { getRunDirectory } from './files.js';

export interface ProcessRecord {
  role: 'supervisor' | 'service';
  pid: number;
  /** Set once a service listens. */
  url?: string;
}
type StoredProcessRecord = ProcessRecord & { identity: string | undefined };

/** Saves `record`, and deletes the records of exited processes. */
export function recordProcess(home: string, record: ProcessRecord): void {
  mkdirSync(getRunDirectory(home), { recursive: true, mode: 0o700 });
  for (const path of listRecordPaths(home))
    if (!readIfLive(home, path)) rmSync(path, { force: true });
  const stored: StoredProcessRecord = { ...record, identity: getProcessIdentity(home, record.pid) };
  writeHomeFile(getRunDirectory(home), `${record.pid}.json`, JSON.stringify(stored));
}

export const listLiveProcesses = (home: string): StoredProcessRecord[] =>
  listRecordPaths(home).flatMap((path) => readIfLive(home, path) ?? []);

export const isLive = (home: string, { pid, identity }: StoredProcessRecord): boolean =>
  identity !== undefined && identity === getProcessIdentity(home, pid);

/** Start time detects pid reuse; the inode of `home` detects a record in a copied home. */
function getProcessIdentity(home: string, pid: number): string | undefined {
  const startTime = getProcessStartTime(pid);
  const { dev, ino } = statSync(home, { bigint: true });
  return startTime && `${startTime} ${dev}-${ino}`;
}

function listRecordPaths(home: string): string[] {
  const directory = getRunDirectory(home);
  const names = existsSync(directory) ? readdirSync(directory) : [];
  return names.filter((name) => /^\d+\.json$/.test(name)).map((name) => join(directory, name));
}

function readIfLive(home: string, path: string): StoredProcessRecord | undefined {
  try {
    const stored = JSON.parse(readFileSync(path, 'utf8')) as StoredProcessRecord;
    return isLive(home, stored) ? stored : undefined;
  } catch {
    // The record was deleted concurrently or is corrupt.
    return undefined;
  }
}
