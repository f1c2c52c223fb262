import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { connect, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';

/** `sun_path` holds 104 bytes on macOS and 108 on Linux, including the terminator. */
const addressBytesMax = 103;

interface SocketAddress {
  address: string;
  /** Call once `address` is bound or connected. */
  release: () => void;
}

/** A `socketPath` over `addressBytesMax` is reached through a symlink in a private directory. */
export function createSocketAddress(socketPath: string): SocketAddress {
  if (Buffer.byteLength(socketPath) <= addressBytesMax)
    return { address: socketPath, release: () => {} };
  // Not TMPDIR, which may also be too long.
  const directory = mkdtempSync('/tmp/standing-');
  symlinkSync(dirname(socketPath), join(directory, 'link'));
  return {
    address: join(directory, 'link', basename(socketPath)),
    release: () => rmSync(directory, { recursive: true, force: true }),
  };
}

export function connectToSocket(socketPath: string): Socket {
  const { address, release } = createSocketAddress(socketPath);
  return connect({ path: address })
    .once('connect', release)
    .once('error', release)
    .once('close', release);
}

/** Whether the error `code` means that no server listens, so that nothing was sent. */
export const isNotListening = (code: string | undefined): boolean =>
  code === 'ECONNREFUSED' || code === 'ENOENT';
