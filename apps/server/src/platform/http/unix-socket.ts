import { once } from 'node:events';
import { chmodSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { Socket } from 'node:net';
import { dirname } from 'node:path';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { createSocketAddress } from '#config/socket';

/** An absent `remoteAddress` does not identify these: a closed TCP connection also has none. */
const unixConnections = new WeakSet<Socket>();

export const isUnixSocketRequest = (request: FastifyRequest): boolean =>
  unixConnections.has(request.socket);

/** Creates a second server for the routes of `fastify`, which drains it on close. */
export function createSocketServer(fastify: FastifyInstance): Server {
  const { keepAliveTimeout, requestTimeout } = fastify.server;
  const server = createServer({ keepAliveTimeout, requestTimeout }, (request, response) =>
    fastify.routing(request, response),
  );
  fastify.addHook('preClose', (done) => void server.close(() => done()));
  return server.on('connection', (socket: Socket) => unixConnections.add(socket));
}

/** Listens at `socketPath` with mode 0600. The rename atomically replaces a stale socket. */
export async function listenOnSocket(server: Server, socketPath: string): Promise<void> {
  const directory = dirname(socketPath);
  mkdirSync(directory, { recursive: true });
  chmodSync(directory, 0o700);
  const temporaryPath = `${socketPath}.${process.pid}`;
  rmSync(temporaryPath, { force: true });
  const { address, release } = createSocketAddress(temporaryPath);
  try {
    await once(server.listen(address), 'listening');
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    const remedy = 'STANDING_HOME must be on a file system that supports Unix sockets.';
    throw new Error(`Cannot listen at ${socketPath} (${code}). ${remedy}`, { cause });
  } finally {
    release();
  }
  chmodSync(temporaryPath, 0o600);
  renameSync(temporaryPath, socketPath);
}
