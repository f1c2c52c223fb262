import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { waitUntil } from '../../../support/processes.js';
import { spawnService } from './service-process.js';
import {
  registerTestCleanup,
  getClusterPath,
  isRunning,
  createHome,
  readNote,
  readServerPid,
  startTestCluster,
  writeNote,
} from './support.js';

function spawnUnrelatedProcess(argv0) {
  const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { argv0 });
  registerTestCleanup(() => child.kill());
  return child.pid;
}

describe('another process', () => {
  test('is rejected while the first holds the lock, without affecting its database', async () => {
    const home = createHome();
    const service = await spawnService(home);
    await writeNote(service.url);
    const pid = readServerPid(home);

    await expect(startTestCluster(home)).rejects.toThrow(`Another Standing (pid ${service.pid})`);

    expect(readServerPid(home)).toBe(pid);
    expect(await readNote(service.url)).toBe('kept');
    await service.terminate('SIGUSR2');
    await waitUntil(() => expect(isRunning(pid)).toBe(false));
  });

  test.each([
    ['the service', false],
    ['the service and its database', true],
  ])('takes over after kill -9 of %s', async (_title, killDatabase) => {
    const home = createHome();
    const service = await spawnService(home);
    await writeNote(service.url);
    const orphan = readServerPid(home);
    await service.terminate('SIGKILL');
    if (killDatabase) process.kill(orphan, 'SIGKILL');

    expect(await readNote((await startTestCluster(home)).url)).toBe('kept');
    expect(isRunning(orphan)).toBe(false);
  });
});

test("Ctrl-C reaches the service's process group but not the database", async () => {
  const home = createHome();
  const service = await spawnService(home);
  const pid = readServerPid(home);

  process.kill(-service.pid, 'SIGINT');

  expect(await service.readLine()).toBe('draining');
  await writeNote(service.url);
  expect(readServerPid(home)).toBe(pid);
  await service.terminate('SIGUSR2');
  await waitUntil(() => expect(isRunning(pid)).toBe(false));
});

describe('at start', () => {
  test('removes a pid file that is empty, corrupt or names another program', async () => {
    const home = createHome();
    const first = await startTestCluster(home);
    await writeNote(first.url);
    await first.stop();
    const unrelatedPid = spawnUnrelatedProcess('postgres');

    for (const contents of ['', 'nonsense', `${unrelatedPid}\n\n\n\n\n\n\nready   \n`]) {
      writeFileSync(getClusterPath(home, 'data', 'postmaster.pid'), contents);
      const cluster = await startTestCluster(home);
      expect(await readNote(cluster.url)).toBe('kept');
      await cluster.stop();
    }
    expect(isRunning(unrelatedPid)).toBe(true);
  });

  test('does not stop a server that Standing did not start', async () => {
    const home = createHome();
    await (await startTestCluster(home)).stop();
    const pid = spawnUnrelatedProcess('postgres');
    writeFileSync(getClusterPath(home, 'data', 'postmaster.pid'), `${pid}\n`);
    writeFileSync(getClusterPath(home, 'data', 'postmaster.opts'), 'postgres "-D" "data"\n');

    await expect(startTestCluster(home)).rejects.toThrow(`Standing did not start (pid ${pid})`);

    expect(readServerPid(home)).toBe(pid);
    expect(isRunning(pid)).toBe(true);
  });

  test('removes the output of an incomplete initdb', async () => {
    const home = createHome();
    const temporaryPath = getClusterPath(home, 'unfinished-abc123');
    mkdirSync(temporaryPath, { recursive: true });
    writeFileSync(`${temporaryPath}/PG_VERSION`, '15\n');

    await writeNote((await startTestCluster(home)).url);

    expect(existsSync(temporaryPath)).toBe(false);
  });
});

describe('after the database crashes', () => {
  async function killAndBlockPort() {
    const home = createHome();
    const problems = [];
    const cluster = await startTestCluster(home, (message) => problems.push(message));
    await writeNote(cluster.url);
    process.kill(readServerPid(home), 'SIGKILL');

    const portBlocker = createServer();
    registerTestCleanup(() => portBlocker.close());
    const port = Number(new URL(cluster.url).port);
    await waitUntil(async () => {
      try {
        await once(portBlocker.listen(port, '127.0.0.1'), 'listening');
      } catch (error) {
        process.kill(readServerPid(home), 'SIGKILL');
        throw error;
      }
    });
    await waitUntil(() => expect(problems.join()).toMatch(/Restarting .* failed/));
    return { home, cluster, problems, portBlocker };
  }

  test('it restarts at the same URL once the port is free', async () => {
    const { cluster, problems, portBlocker } = await killAndBlockPort();

    portBlocker.close();

    expect(await waitUntil(() => readNote(cluster.url))).toBe('kept');
    expect(problems[0]).toContain('stopped (SIGKILL)');
  });

  test('stop cancels the restart attempts and releases the home lock', async () => {
    const { home, cluster } = await killAndBlockPort();

    await cluster.stop();

    expect(await readNote((await startTestCluster(home)).url)).toBe('kept');
  });
});
