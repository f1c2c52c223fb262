import { hash } from 'node:crypto';
import { join } from 'node:path';
import { readHomeFile, writeHomeFile } from '#config';
import type { SettingsFile } from './clients.js';
import { withPathInErrors } from './settings-file.js';

/** One edit by `connect`, which `disconnect` reverts and `doctor` checks. Keys are stored. */
export interface InstallRecord extends SettingsFile {
  /** The contents without Standing's entries, or null if the file did not exist. */
  before: string | null;
  /** SHA-256 of the written file, and of Standing's entries in it. */
  written: string;
  own: string;
  /** Paths that the entries execute or import. */
  needs: string[];
  /** STANDING_URL at install time, if set. */
  url?: string;
}

export const installRecordsFile = 'connections.json';

export const computeSha256 = (text: string): string => hash('sha256', text);

export const loadInstallRecords = (home: string): InstallRecord[] =>
  withPathInErrors(
    join(home, installRecordsFile),
    () => JSON.parse(readHomeFile(home, installRecordsFile) ?? '[]') as InstallRecord[],
  );

export const findInstallRecord = (home: string, path: string): InstallRecord | undefined =>
  loadInstallRecords(home).find((record) => record.path === path);

/** Deletes the record for `path` if `record` is undefined. */
export function saveInstallRecord(home: string, path: string, record?: InstallRecord): void {
  const others = loadInstallRecords(home).filter((other) => other.path !== path);
  writeHomeFile(home, installRecordsFile, JSON.stringify(others.concat(record ?? []), null, 2));
}
