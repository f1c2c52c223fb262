import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { readDataVersion } from './data-directory.js';
import { readIfPresent, renameDurably } from './files.js';
import { HomeInUseError, lockHome } from './home-lock.js';
import { type ClusterLayout, createClusterDirectory, getClusterLayout } from './layout.js';
import { stopOrphanedServer } from './orphaned-server.js';
import { readPidFile } from './pid-file.js';
import type { PrivateCluster } from './private-cluster.js';
import { buildDatabaseUrl, requireInstallation, startCluster } from './private-cluster.js';

/** Streams `pg_dump` of a home's database to `write`, whether or not the service is running. */
export async function dumpPrivateDatabase(
  home: string,
  write: (dump: Readable) => Promise<void>,
): Promise<void> {
  const layout = getClusterLayout(home);
  if (readDataVersion(layout) === undefined) throw new Error(`${home} holds no private database.`);
  const cluster = await connectOrStartCluster(layout);
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => cluster.stop());
  const { child, ended } = spawnClient(layout, 'pg_dump', cluster.url, ['--format=custom']);
  await Promise.all([write(child.stdout), ended]).finally(() => child.kill());
}

async function connectOrStartCluster(layout: ClusterLayout): Promise<PrivateCluster> {
  try {
    return await startCluster(layout, lockHome(layout));
  } catch (error) {
    const server = readPidFile(layout);
    if (!(error instanceof HomeInUseError) || !server?.ready) throw error;
    const password = readIfPresent(layout.password)?.trim() ?? '';
    return { url: buildDatabaseUrl(password, server.port), stop: () => Promise.resolve() };
  }
}

interface RestoreSteps {
  dump: () => Readable;
  /** Reads the database that will be replaced. Not called if the home has none. */
  readExisting: (databaseUrl: string) => Promise<void>;
  /** Changes the restored database before it replaces the existing one. */
  updateRestored: (databaseUrl: string) => Promise<void>;
  /** Must move away those of `paths` that exist. */
  moveExisting: (paths: string[]) => void;
}

/** Restores a dump into a staging cluster, then renames it into place, with the home locked. */
export async function restorePrivateDatabase(home: string, steps: RestoreSteps): Promise<void> {
  const layout = getClusterLayout(home);
  createClusterDirectory(layout);
  using cleanup = new DisposableStack();
  cleanup.defer(lockHome(layout));
  const directory = join(layout.directory, 'restoring');
  const [data, password, log] = ['data', 'password', 'log'].map((name) => join(directory, name));
  const staging = { ...layout, data: data!, password: password!, log: log! };
  for (const candidate of [layout, staging])
    if (existsSync(candidate.data)) await stopOrphanedServer(candidate);
  await readExistingDatabase(layout, steps);
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { mode: 0o700 });
  await loadDump(staging, steps).catch((error: unknown) => {
    rmSync(directory, { recursive: true, force: true });
    throw error;
  });
  steps.moveExisting([layout.data, layout.password]);
  renameDurably(staging.password, layout.password);
  renameDurably(staging.data, layout.data);
  rmSync(directory, { recursive: true });
}

export const hasPrivateDatabase = (home: string): boolean =>
  existsSync(getClusterLayout(home).data);

async function readExistingDatabase(layout: ClusterLayout, steps: RestoreSteps): Promise<void> {
  try {
    if (readDataVersion(layout) === undefined) return;
    const cluster = await startCluster(layout, () => undefined);
    await steps.readExisting(cluster.url).finally(() => cluster.stop());
  } catch (cause) {
    throw new Error(
      `Cannot read the revocations in the existing database: ${(cause as Error).message}\n` +
        `Nothing was restored. To restore without them, move ${layout.data} away first.`,
      { cause },
    );
  }
}

async function loadDump(layout: ClusterLayout, steps: RestoreSteps): Promise<void> {
  const cluster = await startCluster(layout, () => undefined);
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => cluster.stop());
  const args = ['--single-transaction', '--no-owner'];
  const { child, ended } = spawnClient(layout, 'pg_restore', cluster.url, args);
  // Ignore a pipe error: pg_restore's exit status reports the cause.
  await Promise.all([pipeline(steps.dump(), child.stdin).catch(() => undefined), ended]);
  await steps.updateRestored(cluster.url);
}

function spawnClient(
  layout: ClusterLayout,
  program: string,
  databaseUrl: string,
  args: string[],
): { child: ChildProcessWithoutNullStreams; ended: Promise<void> } {
  const path = join(requireInstallation(layout).binDirectory, program);
  if (!existsSync(path)) throw new Error(`${path} is missing. Install PostgreSQL's client tools.`);
  // Command lines are world-readable, so pass the password in PGPASSWORD.
  const url = new URL(databaseUrl);
  const env = { LC_ALL: 'C', PGPASSWORD: decodeURIComponent(url.password) };
  url.password = '';
  const child = spawn(path, [...args, '--no-password', `--dbname=${url.href}`], { env });
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]).then(([[code], stderr]) => {
    if (code !== 0) throw new Error(`${program} failed: ${stderr.trim()}`);
  });
  return { child, ended };
}
