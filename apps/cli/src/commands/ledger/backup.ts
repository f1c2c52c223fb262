import { existsSync, mkdtempSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { escapeInvisible } from '#common/text';
import { adminKeyFile, loadEnvironment, readHomeFile, resolveHome, writeHomeFile } from '#config';
import { checkpointFile, signingKeyFile } from '#ledger';
import {
  dumpPrivateDatabase,
  hasPrivateDatabase,
  restorePrivateDatabase,
} from '#local-runtime/postgres';
import type { Revocations } from '#server';
import { type OutputOptions, printResult } from '../../output.js';
import { type HomeFiles, readBackup, writeBackup } from './backup-file.js';
import { formatRestoreResult, type RestoreResult } from './format-restore.js';
import { writeNewFile } from './new-file.js';

const homeFiles = [adminKeyFile, signingKeyFile, checkpointFile];

function requirePrivateDatabaseHome(): string {
  if (!loadEnvironment(process.env).STANDING_DATABASE_URL) return resolveHome(process.env);
  throw new Error(
    'STANDING_DATABASE_URL is set, and this command is for the private database. ' +
      `Use pg_dump and pg_restore on yours, and keep the home's ${homeFiles.join(', ')} with it.`,
  );
}

export async function createBackup(path: string, options: OutputOptions): Promise<void> {
  const home = requirePrivateDatabaseHome();
  // Read before the dump, so that the dump includes this checkpoint.
  const files = Object.fromEntries(homeFiles.map((name) => [name, readHomeFile(home, name)]));
  await writeNewFile(path, (file) =>
    dumpPrivateDatabase(home, (dump) => writeBackup(file, files, dump)),
  );
  const text = `Wrote ${escapeInvisible(path)}. It holds keys: keep it private.`;
  printResult(options, { file: path }, () => text);
}

export async function restoreBackup(
  path: string,
  options: OutputOptions & { replace?: boolean },
): Promise<void> {
  const home = requirePrivateDatabaseHome();
  if (hasPrivateDatabase(home) && !options.replace) {
    throw new Error(`${home} already holds a database. Add --replace to set it aside.`);
  }
  const { files, dump } = await readBackup(path);
  const result: RestoreResult = { home, set_aside: null, kept_admin_key: false, reapplied: null };
  let revocations: Revocations | undefined;
  // Imported here, because `createBackup` does not need the server's modules.
  const { readRevocations, reapplyRevocations } = await import('#server');
  await restorePrivateDatabase(home, {
    dump,
    readExisting: async (url) => void (revocations = await readRevocations(url)),
    async updateRestored(url) {
      if (!revocations) return;
      const { keys, agents } = await reapplyRevocations(url, revocations);
      result.reapplied = {
        keys: keys.map(({ id, name }) => ({ id, name })),
        agents: agents.map(({ action, agent_id, scope }) => ({ action, agent_id, scope })),
      };
    },
    moveExisting: (databasePaths) => replaceHomeFiles(files, databasePaths, result),
  });
  printResult(options, result, formatRestoreResult);
}

function replaceHomeFiles(files: HomeFiles, databasePaths: string[], result: RestoreResult): void {
  const { home } = result;
  // The admin key is revoked by replacing its file, so the backup's may be a revoked one.
  const adminKey = readHomeFile(home, adminKeyFile);
  result.kept_admin_key = Boolean(adminKey) && adminKey !== files[adminKeyFile];
  const names = homeFiles.filter((name) => name !== adminKeyFile || !result.kept_admin_key);
  const paths = [...databasePaths, ...names.map((name) => join(home, name))];
  for (const oldPath of paths.filter(existsSync)) {
    result.set_aside ??= mkdtempSync(join(home, 'before-restore-'));
    renameSync(oldPath, join(result.set_aside, basename(oldPath)));
  }
  for (const name of names) if (files[name]) writeHomeFile(home, name, files[name]);
}
