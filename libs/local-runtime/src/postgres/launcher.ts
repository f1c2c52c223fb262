import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Account, resolveDatabaseAccount } from './account.js';
import type { ClusterLayout } from './layout.js';
import {
  isWorldTraversable,
  removeStagedExecutables,
  stageExecutables,
} from './staged-executables.js';

/** Excludes the service's variables, which contain keys. TZ=GMT needs no time zone files. */
const environment = { PATH: '/usr/bin:/bin', LC_ALL: 'C', TZ: 'GMT' };
const dataFd = 3;
const prefixFd = 4;
const getDescriptorPath = (fd: number): string => `/proc/self/fd/${fd}`;

export interface Invocation {
  program: 'postgres' | 'initdb';
  data: string;
  args: string[];
  output: 'pipe' | number;
  input?: string;
}

/**
 * Runs PostgreSQL executables. Under root they run as another account that cannot traverse the home
 * directory, and receive the data directory as an open descriptor.
 */
export class Launcher {
  readonly account: Account | undefined;
  private readonly binDirectory: string;
  private readonly stagedPrefix: string | undefined;

  constructor(
    private readonly layout: ClusterLayout,
    binDirectory: string,
  ) {
    this.account = resolveDatabaseAccount(layout);
    this.binDirectory = binDirectory;
    if (!this.account || isWorldTraversable(binDirectory)) return;

    this.stagedPrefix = dirname(binDirectory);
    this.binDirectory = stageExecutables(layout, this.stagedPrefix, getDescriptorPath(prefixFd));
  }

  spawn({ program, data, args, output, input }: Invocation): ChildProcess {
    const directories = this.account
      ? [data, this.stagedPrefix].filter((path) => path !== undefined)
      : [];
    const fds = directories.map((directory) => openSync(directory, 'r'));
    try {
      const child = spawn(join(this.binDirectory, program), args, {
        ...this.account,
        cwd: '/',
        env: { ...environment, PGDATA: this.account ? getDescriptorPath(dataFd) : data },
        // A separate process group, so that Ctrl-C reaches only the service, which then drains.
        detached: true,
        stdio: [input === undefined ? 'ignore' : 'pipe', output, output, ...fds],
      });
      // Ignore EPIPE: the exit status reports the cause.
      child.stdin?.on('error', () => undefined).end(input);
      return child;
    } finally {
      fds.forEach((fd) => closeSync(fd));
    }
  }

  /** Waits for exit, and throws with stderr on a non-zero status. */
  async run(invocation: Omit<Invocation, 'output'>): Promise<void> {
    const child = this.spawn({ ...invocation, output: 'pipe' });
    let stderr = '';
    child.stdout?.resume();
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text));
    const status = await new Promise((resolve, reject) => {
      child.once('error', reject).once('close', (code, signal) => resolve(code ?? signal));
    });
    if (status === 0) return;
    const cause = stderr.trim() || `it ended with ${String(status)}`;
    throw new Error(`${invocation.program} failed on ${invocation.data}: ${cause}`);
  }

  dispose(): void {
    if (this.account) removeStagedExecutables(this.layout);
  }
}
