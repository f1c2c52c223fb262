import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setDataPermissions } from './account.js';
import { readIfPresent, renameDurably } from './files.js';
import type { Launcher } from './launcher.js';
import type { ClusterLayout } from './layout.js';
import { buildIdentitySetting, toSettingArguments } from './settings.js';

export const role = 'standing';
const temporaryPrefix = 'unfinished-';

/** Returns undefined if the data directory is missing or empty. */
export function readDataVersion(layout: ClusterLayout): number | undefined {
  const major = Number.parseInt(readIfPresent(join(layout.data, 'PG_VERSION')) ?? '', 10);
  if (Number.isInteger(major)) return major;
  if (!existsSync(layout.data) || readdirSync(layout.data).length === 0) return undefined;
  throw new Error(
    `${layout.data} is not a PostgreSQL data directory: its PG_VERSION is missing or damaged. ` +
      'Restore it from a backup, or move it away to begin with an empty database.',
  );
}

/** Runs initdb in a temporary directory and renames it, so that `layout.data` is never partial. */
export async function createDataDirectory(
  layout: ClusterLayout,
  launcher: Launcher,
): Promise<void> {
  rmSync(layout.password, { force: true });
  const temporaryPath = mkdtempSync(join(layout.directory, temporaryPrefix));
  setDataPermissions(temporaryPath, launcher.account);
  await launcher.run({
    program: 'initdb',
    data: temporaryPath,
    args: [
      `--username=${role}`,
      '--encoding=UTF8',
      '--locale=C',
      '--data-checksums',
      // A commit that opens a WAL segment blocks until the segment is zero-filled.
      '--wal-segsize=2',
      '--auth-local=reject',
      '--auth-host=scram-sha-256',
    ],
  });
  renameDurably(temporaryPath, layout.data);
}

/** Ignores failures: an orphaned initdb may still be writing, and a later start retries. */
export async function removeTemporaryFiles(layout: ClusterLayout): Promise<void> {
  const paths = readdirSync(layout.directory)
    .filter((name) => name.startsWith(temporaryPrefix))
    .map((name) => join(layout.directory, name));
  await Promise.allSettled(paths.map((path) => rm(path, { recursive: true, force: true })));
}

/** Returns the role's password, and sets a new one if `layout.password` is missing. */
export async function ensurePassword(layout: ClusterLayout, launcher: Launcher): Promise<string> {
  const saved = readIfPresent(layout.password)?.trim();
  if (saved) return saved;

  const password = randomBytes(32).toString('hex');
  const settings = { exit_on_error: 'on', log_min_error_statement: 'panic' };
  const options = toSettingArguments({ ...settings, ...buildIdentitySetting(layout) });
  const args = ['--single', ...options, 'postgres'];
  const input = `ALTER ROLE ${role} PASSWORD '${password}'\n`;
  await launcher.run({ program: 'postgres', data: layout.data, args, input });
  const temporaryPath = join(layout.directory, `${temporaryPrefix}password`);
  writeFileSync(temporaryPath, `${password}\n`, { mode: 0o600, flush: true });
  renameDurably(temporaryPath, layout.password);
  return password;
}
