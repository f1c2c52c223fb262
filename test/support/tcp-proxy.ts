import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { registerCleanup } from './processes.js';

/** A TCP proxy in front of PostgreSQL or Redis, for fault injection. */
export async function startProxy(targetUrl) {
  const target = new URL(targetUrl);
  const sockets = new Set();
  const frozen = new WeakSet();
  let mode = 'up';
  let dropResponseTo, freezeAt;
  const server = createServer((client) => {
    if (mode === 'down') return client.destroy();
    const upstream = connect(Number(target.port), target.hostname);
    let dropsResponse = false;
    client.on('data', (bytes) => {
      if (dropResponseTo && bytes.includes(dropResponseTo))
        [dropsResponse, dropResponseTo] = [true, undefined];
      if (freezeAt && bytes.includes(freezeAt)) freezeAt = void frozen.add(client);
      if (mode === 'up' && !frozen.has(client)) upstream.write(bytes);
    });
    upstream.on('data', (bytes) => (dropsResponse ? client.destroy() : client.write(bytes)));
    for (const [socket, other] of [
      [client, upstream],
      [upstream, client],
    ]) {
      sockets.add(socket);
      socket.on('error', () => {}).on('close', () => (sockets.delete(socket), other.destroy()));
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const destroySockets = () => sockets.forEach((socket) => socket.destroy());
  registerCleanup(() => (server.close(), destroySockets()));
  const url = new URL(targetUrl);
  url.port = String(server.address().port);
  return {
    url: url.href,
    /** `down` closes new connections; `silent` accepts them and forwards nothing. */
    set(next) {
      mode = next;
      if (next !== 'silent') destroySockets();
    },
    /** Only new connections go to `port`. */
    moveTo: (port) => (target.port = String(port)),
    /** Stalls open connections permanently while new ones work, as in a failover. */
    freeze: () => sockets.forEach((socket) => frozen.add(socket)),
    /** Stalls the next connection that sends `text`. */
    freezeAt: (text) => (freezeAt = text),
    hasFrozen: () => freezeAt === undefined,
    /** Forwards the next statement that contains `text`, and drops its response. */
    loseAnswerTo: (text) => (dropResponseTo = text),
    hasLostAnswer: () => dropResponseTo === undefined,
  };
}
