import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import {
  describeProcess,
  getClusterPath,
  isRunning,
  createHome,
  createPrivateDirectory,
  runQuery,
  readNote,
  readServerPid,
  startTestCluster,
  writeNote,
} from './support.js';

const getMode = (path) => statSync(path).mode & 0o777;

test('a new cluster is durable, UTF8 and private', async () => {
  const home = createHome();
  const { url } = await startTestCluster(home);

  const [settings] = await runQuery(
    url,
    `SELECT current_setting('fsync') AS fsync, current_setting('synchronous_commit') AS commit,
            current_setting('listen_addresses') AS listen, current_setting('server_encoding') AS encoding,
            current_setting('unix_socket_directories') AS sockets, datcollate AS collation
       FROM pg_database WHERE datname = current_database()`,
  );
  expect(settings).toEqual({
    fsync: 'on',
    commit: 'on',
    listen: '127.0.0.1',
    encoding: 'UTF8',
    sockets: '',
    collation: 'C',
  });
  expect([dirname(home), home, getClusterPath(home)].map(getMode)).toEqual([0o700, 0o700, 0o700]);
  expect(getMode(getClusterPath(home, 'password'))).toBe(0o600);

  const { password } = new URL(url);
  expect(describeProcess(readServerPid(home), 'command')).not.toContain(password);
  expect(readFileSync(getClusterPath(home, 'log'), 'utf8')).not.toContain(password);
  await expect(runQuery(url.replace(password, 'wrong'), 'SELECT 1')).rejects.toThrow(
    'password authentication failed',
  );
});

test('stop terminates every process, and data persists across a restart', async () => {
  const home = join(createPrivateDirectory(), "it's a home", 'é'.repeat(100), 'long'.repeat(50));
  const first = await startTestCluster(home);
  await writeNote(first.url);
  const workers = await runQuery(first.url, 'SELECT pid FROM pg_stat_activity');
  const pids = [readServerPid(home), ...workers.map(({ pid }) => pid)];

  await Promise.all([first.stop(), first.stop()]);

  expect(pids.filter(isRunning)).toEqual([]);
  expect(readFileSync(getClusterPath(home, 'log'), 'utf8')).toContain(
    'database system is shut down',
  );
  expect(await readNote((await startTestCluster(home)).url)).toBe('kept');
});

test("a copy of a running home has the data, and does not stop the original's server", async () => {
  const [home, copy] = [createHome(), createHome()];
  const original = await startTestCluster(home);
  await writeNote(original.url);
  const pid = readServerPid(home);
  execFileSync('cp', ['-R', home, copy]);

  expect(await readNote((await startTestCluster(copy)).url)).toBe('kept');
  expect(readServerPid(home)).toBe(pid);
  expect(isRunning(pid)).toBe(true);
});

test('a lost password file is replaced', async () => {
  const home = createHome();
  const first = await startTestCluster(home);
  await writeNote(first.url);
  await first.stop();
  rmSync(getClusterPath(home, 'password'));

  const second = await startTestCluster(home);

  expect(new URL(second.url).password).not.toBe(new URL(first.url).password);
  expect(await readNote(second.url)).toBe('kept');
});

test.each([
  ['another major version', 'PG_VERSION', /made by PostgreSQL 99.*pg_upgrade/],
  ['no version', 'notes.txt', /PG_VERSION is missing/],
])('a data directory with %s is rejected and not modified', async (_title, file, message) => {
  const home = createHome();
  const data = getClusterPath(home, 'data');
  mkdirSync(data, { recursive: true });
  writeFileSync(join(data, file), '99\n');
  const changedAtMs = statSync(data).ctimeMs;

  await expect(startTestCluster(home)).rejects.toThrow(message);

  expect(readdirSync(data)).toEqual([file]);
  expect(statSync(data).ctimeMs).toBe(changedAtMs);
});

test("a failed start reports PostgreSQL's log, and releases the home lock", async () => {
  const home = createHome();
  await (await startTestCluster(home)).stop();
  const config = getClusterPath(home, 'data', 'postgresql.auto.conf');
  writeFileSync(config, 'no_such_setting = 1\n');

  await expect(startTestCluster(home)).rejects.toThrow(/did not start[^]*no_such_setting/);

  writeFileSync(config, '');
  expect(await runQuery((await startTestCluster(home)).url, 'SELECT 1 AS one')).toEqual([
    { one: 1 },
  ]);
});

const testAsRoot = process.getuid() === 0 ? test : test.skip;

testAsRoot("under root, the database's account can read its data and nothing else", async () => {
  const home = createHome();
  const { url } = await startTestCluster(home);
  writeFileSync(join(home, 'admin.key'), 'secret', { mode: 0o644 });
  const readServerFile = (path) => runQuery(url, 'SELECT pg_read_file($1)', [path]);

  expect(describeProcess(readServerPid(home), 'uid')).not.toBe('0');
  expect(await readServerFile('PG_VERSION')).toHaveLength(1);
  for (const path of [join(home, 'admin.key'), '../../admin.key']) {
    await expect(readServerFile(path)).rejects.toThrow('Permission denied');
  }
});
