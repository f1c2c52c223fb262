import { spawnSync } from 'node:child_process';
import { closeSync, constants, openSync } from 'node:fs';

const openOrCreate = constants.O_RDWR | constants.O_CREAT;
/** O_EXLOCK on macOS and BSD, which `fs.constants` lacks. */
const bsdExclusiveLock = 0x20;

/**
 * Returns a descriptor that holds an exclusive lock on `path`, or undefined if it is already
 * locked. The kernel releases the lock when the last copy of the descriptor closes.
 */
export const lockFile = (path: string): number | undefined =>
  process.platform === 'linux' ? lockWithFlock(path) : lockOnOpen(path);

/** The lock belongs to the open file description, so it outlives the `flock` process. */
function lockWithFlock(path: string): number | undefined {
  const fd = openSync(path, openOrCreate, 0o600);
  const { status, error, stderr } = spawnSync('flock', ['-n', '3'], {
    stdio: ['ignore', 'ignore', 'pipe', fd],
    env: { PATH: `/usr/bin:/bin:${process.env.PATH ?? '/usr/local/bin'}` },
    encoding: 'utf8',
  });
  if (status === 0) return fd;
  closeSync(fd);
  if (status === 1 && stderr === '') return undefined;
  throw new Error(`Cannot lock ${path} with flock: ${error?.message ?? stderr.trim()}`);
}

function lockOnOpen(path: string): number | undefined {
  try {
    return openSync(path, openOrCreate | constants.O_NONBLOCK | bsdExclusiveLock, 0o600);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EAGAIN') return undefined;
    throw error;
  }
}
