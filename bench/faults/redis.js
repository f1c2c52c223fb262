import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { killProcess, findFreePort, isRunning, waitUntil } from './helpers.js';

/** A Redis server without persistence, so a restart loses every job. */
export class Redis {
  async start() {
    this.port ??= await findFreePort();
    const args = ['--bind', '127.0.0.1', '--port', `${this.port}`, '--save', ''];
    await waitUntil('Redis to start', async () => {
      if (!this.child || !isRunning(this.child)) {
        this.child = spawn('redis-server', args, { stdio: 'ignore' });
        await once(this.child, 'spawn');
      }
      return (await this.#send('INFO server')).includes(`process_id:${this.child.pid}\r`);
    });
  }

  async flush() {
    const reply = await this.#send('FLUSHALL');
    if (!reply.startsWith('+OK')) throw new Error(`Redis was not flushed: ${reply}`);
  }

  async stop() {
    if (this.child) await killProcess(this.child);
  }

  async #send(command) {
    const socket = connect(this.port, '127.0.0.1');
    socket.write(`${command}\r\n`);
    return String(await once(socket, 'data').finally(() => socket.destroy()));
  }
}
