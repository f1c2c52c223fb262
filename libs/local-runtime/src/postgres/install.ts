import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { readDataVersion } from './data-directory.js';
import { lockHome } from './home-lock.js';
import {
  type Command,
  createMissingPostgresError,
  formatInstallCommand,
  type InstallPlan,
  listInstallPlans,
} from './install-plans.js';
import { findInstallation } from './installation.js';
import { type ClusterLayout, createClusterDirectory, getClusterLayout } from './layout.js';

type InstallOptions = { home: string; log: (line: string) => void };

/** Installs PostgreSQL if none is found, and logs each command before it runs. */
export async function ensurePostgres({ home, log }: InstallOptions): Promise<void> {
  const layout = getClusterLayout(home);
  if (findInstallation(layout)) return;

  const major = readDataVersion(layout);
  for (const plan of listInstallPlans(layout, major)) {
    if (plan.needsSudo && !(await confirmInstall(plan))) continue;
    log(`PostgreSQL was not found. Installing it with: ${formatInstallCommand(plan)}`);
    try {
      await (plan.kind === 'conda' ? installIntoHome(plan, layout) : runPlan(plan));
      if (findInstallation(layout)) return;
      log('That did not install a usable PostgreSQL.');
    } catch (error) {
      log(`That failed: ${(error as Error).message}`);
    }
  }
  throw createMissingPostgresError(layout, major);
}

/** For the background service, which runs with only the system PATH. */
export function savePostgresLocation(home: string): void {
  const layout = getClusterLayout(home);
  const installation = findInstallation(layout, readDataVersion(layout));
  if (!installation) return;
  createClusterDirectory(layout);
  writeFileSync(layout.programs, installation.binDirectory, { mode: 0o600 });
}

async function installIntoHome(plan: InstallPlan, layout: ClusterLayout): Promise<void> {
  createClusterDirectory(layout);
  using cleanup = new DisposableStack();
  cleanup.defer(lockHome(layout));
  rmSync(layout.conda, { recursive: true, force: true });
  await runPlan(plan);
  writeFileSync(layout.condaMarker, layout.conda);
}

async function runPlan(plan: InstallPlan): Promise<void> {
  for (const command of plan.commands) await runCommand(command);
}

async function runCommand(command: Command): Promise<void> {
  // Under root, the database's separate account must be able to read the installed files.
  const child = spawn('/bin/sh', ['-c', 'umask 022 && exec "$@"', 'sh', ...command], {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  const [code, signal] = (await once(child, 'exit')) as [number | null, string | null];
  if (code !== 0) throw new Error(`${command[0]} ended with ${signal ?? `status ${code}`}`);
}

async function confirmInstall(plan: InstallPlan): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return false;
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    prompt.once('close', () => resolve(''));
    const command = formatInstallCommand(plan);
    prompt.question(`Standing needs PostgreSQL. Run "${command}"? [y/N] `, resolve);
  });
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
