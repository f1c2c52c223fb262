import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { dirname, resolve } from 'node:path';

export function withPathInErrors<T>(path: string, callback: () => T): T {
  try {
    return callback();
  } catch (cause) {
    throw new Error(`${path}: ${(cause as Error).message}`, { cause });
  }
}

/** Preserves a byte order mark. Returns null if `path` does not exist. */
export function readSettings(path: string): string | null {
  if (!fs.existsSync(path)) return null;
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path));
}

/** Atomically replaces `path`, preserving its mode and symlinks. A null `text` deletes it. */
export function writeSettings(path: string, text: string | null): void {
  const file = resolveSymlink(path);
  if (text === null) return fs.rmSync(file, { force: true });
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  // A rename would replace even a read-only file.
  if (stats) fs.accessSync(file, fs.constants.W_OK);
  fs.mkdirSync(dirname(file), { recursive: true });
  const temporaryPath = `${file}.${randomUUID()}.tmp`;
  try {
    fs.writeFileSync(temporaryPath, text, { mode: 0o600, flush: true });
    if (stats) {
      fs.chownSync(temporaryPath, stats.uid, stats.gid);
      fs.chmodSync(temporaryPath, stats.mode);
    }
    fs.renameSync(temporaryPath, file);
  } finally {
    fs.rmSync(temporaryPath, { force: true });
  }
}

/** Unlike realpath, also resolves a dangling symlink. */
function resolveSymlink(path: string): string {
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  if (fs.statSync(path, { throwIfNoEntry: false })) return fs.realpathSync(path);
  return resolveSymlink(resolve(fs.realpathSync(dirname(path)), fs.readlinkSync(path)));
}
