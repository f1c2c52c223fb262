import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { type Environment, resolveHome, writeHomeFile } from '#config';
import { resolvePackagePath } from '#config/installation';
import { lockFile } from '#local-runtime/process';
import { failureFileName, getRunDirectory, getServiceLogPath, lockFileName } from './files.js';
import { recordProcess } from './records.js';

const systemPath = '/usr/local/bin:/usr/bin:/bin:/opt/homebrew/bin';
const inheritedNames = /^(STANDING_.*|TYPESAFE_API_KEY|HOME)$/;

/** Returns false, and spawns nothing, if another supervisor holds the lock. */
export async function launchSupervisor(env: Environment): Promise<boolean> {
  const home = resolveHome(env);
  mkdirSync(getRunDirectory(home), { recursive: true, mode: 0o700 });
  const log = openSync(getServiceLogPath(home), 'a', 0o600);
  const lock = lockFile(join(getRunDirectory(home), lockFileName));
  try {
    if (lock === undefined) return false;
    writeHomeFile(getRunDirectory(home), failureFileName, '');
    const script = resolvePackagePath('dist/libs/local-runtime/src/daemon/main.js');
    const child = spawn(process.execPath, [script], {
      cwd: home,
      env: buildServiceEnvironment(env),
      detached: true,
      // The supervisor inherits the lock's descriptor, so the lock is never released in between.
      stdio: ['ignore', 'ignore', log, lock],
    });
    if (child.pid !== undefined) recordProcess(home, { role: 'supervisor', pid: child.pid });
    child.unref();
    await once(child, 'spawn');
    return true;
  } finally {
    closeSync(log);
    if (lock !== undefined) closeSync(lock);
  }
}

/** Drops a hook's PATH and NODE_OPTIONS, which could load code from the project. */
function buildServiceEnvironment(env: Environment): Environment {
  const inherited = Object.entries(env).filter(([name]) => inheritedNames.test(name));
  return { ...Object.fromEntries(inherited), STANDING_HOME: resolveHome(env), PATH: systemPath };
}
