import { connect, createServer } from 'node:net';
import { listenOnLoopback } from './helpers.js';

/** Occurs only in a statement that writes a decision. */
const decisionMarker = '"type":"decision"';
const syncMessage = 'S\0\0\0\x04';

/** A loopback TCP proxy: a stable address for the current primary, with connection faults. */
export class Proxy {
  #target;
  #sockets = new Set();
  #cuts = [];
  #server = createServer({ noDelay: true }, (client) => this.#connectClient(client));

  async open() {
    this.port = await listenOnLoopback(this.#server);
  }

  /** Drops every connection. With no port, it also refuses new ones. */
  setTarget(port) {
    this.#target = port;
    for (const socket of this.#sockets) socket.destroy();
  }

  /** Drops the next commit's connection after it is `sent`, or when `done` but before the reply. */
  cutCommit(moment, onCut) {
    this.#cuts.push({ moment, onCut });
  }

  close() {
    this.setTarget(undefined);
    this.#server.close();
  }

  #connectClient(client) {
    if (!this.#target) return void client.destroy();
    const server = connect({ host: '127.0.0.1', port: this.#target, noDelay: true });
    for (const socket of [client, server]) {
      this.#sockets.add(socket);
      socket.on('error', () => {}).on('close', () => this.#sockets.delete(socket));
    }
    client.on('close', () => server.unpipe().resume().end());
    server.on('close', () => client.end());
    client.pipe(server).pipe(client);
    let statement = '';
    client.on('data', (bytes) => {
      if (this.#cuts.length === 0) return void (statement = '');
      // A large batch arrives in several chunks, and nothing commits before the last.
      statement += bytes.toString('latin1');
      if (!statement.endsWith(syncMessage)) return;
      const fullStatement = statement;
      statement = '';
      if (!fullStatement.includes(decisionMarker)) return;
      const { moment, onCut } = this.#cuts.shift();
      const dropConnection = () => (client.destroy(), onCut(fullStatement));
      server.unpipe(client);
      if (moment === 'sent') dropConnection();
      else server.once('data', dropConnection).resume();
    });
  }
}
