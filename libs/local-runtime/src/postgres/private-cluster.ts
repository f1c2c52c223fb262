import { existsSync, renameSync } from 'node:fs';
import { setDataPermissions } from './account.js';
import {
  createDataDirectory,
  ensurePassword,
  readDataVersion,
  removeTemporaryFiles,
  role,
} from './data-directory.js';
import { lockHome } from './home-lock.js';
import { createMissingPostgresError } from './install-plans.js';
import { findInstallation, type PostgresInstallation } from './installation.js';
import { Launcher } from './launcher.js';
import { type ClusterLayout, createClusterDirectory, getClusterLayout } from './layout.js';
import { stopOrphanedServer } from './orphaned-server.js';
import { startServer } from './server.js';
import { loopback } from './settings.js';
import { supervisePostgres } from './supervisor.js';

export interface PrivateCluster {
  /** Includes the password, and stays valid across server restarts. */
  url: string;
  stop(): Promise<void>;
}

/** Starts PostgreSQL with its data in `home`, and creates the cluster on first use. */
export async function startPrivateCluster(options: {
  home: string;
  onProblem?: (message: string) => void;
}): Promise<PrivateCluster> {
  const layout = getClusterLayout(options.home);
  createClusterDirectory(layout);
  return startCluster(layout, lockHome(layout), options.onProblem);
}

/** The caller holds the home's lock. `unlock` runs once the cluster has stopped or failed. */
export async function startCluster(
  layout: ClusterLayout,
  unlock: () => void,
  onProblem: (message: string) => void = () => undefined,
): Promise<PrivateCluster> {
  let launcher: Launcher | undefined;
  const releaseResources = (): void => {
    launcher?.dispose();
    unlock();
  };

  try {
    launcher = new Launcher(layout, requireInstallation(layout).binDirectory);
    const cluster = await runCluster(layout, launcher, onProblem);
    let stopped: Promise<void> | undefined;
    return { url: cluster.url, stop: () => (stopped ??= cluster.stop().finally(releaseResources)) };
  } catch (error) {
    releaseResources();
    throw error;
  }
}

async function runCluster(
  layout: ClusterLayout,
  launcher: Launcher,
  onProblem: (message: string) => void,
): Promise<PrivateCluster> {
  await removeTemporaryFiles(layout);
  if (readDataVersion(layout) === undefined) await createDataDirectory(layout, launcher);
  await stopOrphanedServer(layout);
  setDataPermissions(layout.data, launcher.account);
  const password = await ensurePassword(layout, launcher);
  if (existsSync(layout.log)) renameSync(layout.log, `${layout.log}.previous`);

  const supervisor = await supervisePostgres(
    (port, signal) => startServer(layout, launcher, port, signal),
    onProblem,
  );
  return { url: buildDatabaseUrl(password, supervisor.port), stop: () => supervisor.stop() };
}

export const buildDatabaseUrl = (password: string, port: number): string =>
  `postgres://${role}:${encodeURIComponent(password)}@${loopback}:${port}/postgres?sslmode=disable`;

export function requireInstallation(layout: ClusterLayout): PostgresInstallation {
  const major = readDataVersion(layout);
  const installation = findInstallation(layout, major);
  if (!installation) throw createMissingPostgresError(layout, major);
  if (major === undefined || installation.major === major) return installation;
  throw new Error(
    `${layout.data} was made by PostgreSQL ${major}, which is not installed ` +
      `(found ${installation.major} in ${installation.binDirectory}). It has not been touched. ` +
      `Install PostgreSQL ${major}: Standing will then use it. To move to a newer version, run ` +
      'pg_upgrade with both installed, as "Major upgrades" in docs/database.md shows.',
  );
}
