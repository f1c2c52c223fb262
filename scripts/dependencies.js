import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { resolveFromRoot, requireSuccess, root, printProgress } from './project.js';

export function installIfStale() {
  if (matchesLockfile()) return;
  printProgress('Installing dependencies...');
  const args = [
    'install',
    '--no-save',
    '--include=dev',
    // Our own `prepare` would call this again, and no dependency needs its install script.
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
    // An outer `npm install --global` or `npm pack --dry-run` passes its settings down.
    '--global=false',
    '--location=project',
    '--dry-run=false',
    `--prefix=${root}`,
  ];
  const result = spawnSync('npm', args, { cwd: root, stdio: ['ignore', 2, 2] });
  requireSuccess('Installing dependencies', result);
}

/** Compares versions, not file times, which also catches an install without dev dependencies. */
function matchesLockfile() {
  const installed = readLockedPackages(resolveFromRoot('node_modules', '.package-lock.json'));
  if (!installed) return false;
  return Object.entries(readLockedPackages(resolveFromRoot('package-lock.json')) ?? {}).every(
    ([path, expected]) =>
      path === '' ||
      (path in installed ? installed[path].version === expected.version : expected.optional),
  );
}

function readLockedPackages(lockfile) {
  return existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')).packages : undefined;
}
