import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buildSync } from 'esbuild';
import { registerTestCleanup, createPrivateDirectory } from './support.js';

const service = `
  import { startPrivateCluster } from '#local-runtime/postgres';
  const cluster = await startPrivateCluster({ home: process.argv[2] });
  process.on('SIGINT', () => console.log('draining'));
  process.on('SIGUSR2', () => process.exit(1));
  console.log(cluster.url);
`;

/** Bundles the library's sources and runs them in a child process that a test can signal. */
export async function spawnService(home) {
  const directory = createPrivateDirectory();
  const script = join(directory, 'service.mjs');
  buildSync({
    stdin: { contents: service, resolveDir: __dirname },
    outfile: script,
    bundle: true,
    platform: 'node',
    format: 'esm',
    conditions: ['standing-source'],
  });

  const child = spawn(process.execPath, [script, home], {
    detached: true,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const terminateService = async (signal) => {
    child.kill(signal);
    await exited;
  };
  registerTestCleanup(() => terminateService('SIGUSR2'));
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const readLine = async () => (await lines.next()).value;
  const url = await readLine();
  // Without a URL, the driver would connect to its default port.
  if (!url) throw new Error('The service ended before its database was up.');
  return { pid: child.pid, url, readLine, terminate: terminateService };
}
