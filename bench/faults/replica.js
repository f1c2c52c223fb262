import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { openSync } from 'node:fs';
import { join } from 'node:path';
import { killProcess } from './helpers.js';

/** `standing serve`, restarted whenever it exits. `url` is set while it listens. */
export class Replica {
  #isStopped = false;

  constructor({ name, project, directory, env, history }) {
    Object.assign(this, { name, history });
    this.bin = join(project, 'bin', 'standing.js');
    this.env = { ...env, STANDING_HOME: join(directory, name), STANDING_PORT: '0' };
    this.log = openSync(join(directory, `${name}.log`), 'a');
  }

  async keepRunning() {
    while (!this.#isStopped) {
      const stdio = ['ignore', 'pipe', this.log];
      this.child = spawn(process.execPath, [this.bin, 'serve'], { env: this.env, stdio });
      this.child.stdout.on('data', (text) => (this.url ??= /listening on (\S+)/.exec(text)?.[1]));
      const [code, signal] = await once(this.child, 'close');
      // An exit before listening is expected while the database is down.
      if (this.url && !this.child.killed) {
        this.history.push({ kind: 'crash', replica: this.name, how: signal ?? code });
      }
      this.url = undefined;
    }
  }

  kill() {
    return killProcess(this.child);
  }

  stop() {
    this.#isStopped = true;
    return this.kill();
  }
}
