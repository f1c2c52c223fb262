import { once } from 'node:events';
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import {
  ensureRunning,
  getServiceLogPath,
  recordProcess,
  stopService,
} from '#local-runtime/daemon';
import { getProcessStartTime } from '#local-runtime/process';
import { getClusterLayout } from '../../../../libs/local-runtime/src/postgres/layout.js';
import { listBinDirectories } from '../../../../libs/local-runtime/src/postgres/search-path.js';
import { appendToLog, logBytesMax } from '../../../../libs/local-runtime/src/daemon/log.js';
import { listLiveProcesses } from '../../../../libs/local-runtime/src/daemon/records.js';
import { createBackgroundHome } from '../../../support/background.js';
import {
  registerCleanup,
  waitUntil,
  spawnProcess,
  createTempDirectory,
} from '../../../support/processes.js';
import { startDatabase, startService } from '../../../support/service.js';

const startOptions = { waitMs: 50_000 };
const createHome = (settings = {}) =>
  createBackgroundHome(createTempDirectory(), { STANDING_PORT: 0, ...settings });
const readLog = ({ home }) => readFileSync(getServiceLogPath(home), 'utf8');
const findSupervisor = ({ home }) =>
  listLiveProcesses(home).find(({ role }) => role === 'supervisor');
const readDatabasePid = ({ home }) =>
  parseInt(readFileSync(join(home, 'postgres', 'data', 'postmaster.pid'), 'utf8'));

async function killService(local) {
  const { pid } = await local.serving();
  process.kill(pid, 'SIGKILL');
  await waitUntil(() => expect(getProcessStartTime(pid)).toBeUndefined());
  return pid;
}

describe('in the background', () => {
  const local = createHome();

  test('starts once for concurrent callers, without their PATH or NODE_OPTIONS', async () => {
    const env = { ...local.env, NODE_OPTIONS: '--require ./missing.js', PATH: '/nowhere' };
    const callers = Array.from({ length: 8 }, () => ensureRunning(env, startOptions));
    const commands = await Promise.all([local.cli('start'), local.cli('start')]);
    await Promise.all(callers);
    const { url, supervised } = await local.state();
    for (const { stdout } of commands) expect(stdout).toContain(`running on ${url}`);
    expect(supervised).toBe(true);
    expect(listLiveProcesses(local.home)).toHaveLength(2);
    expect(readLog(local).match(/listening on/g)).toHaveLength(1);
    expect(readLog(local)).not.toContain('Another Standing');
  });

  test('saves the PostgreSQL bin directory as the last search path entry', () => {
    const layout = getClusterLayout(local.home);
    expect(listBinDirectories(layout).at(-1)).toBe(readFileSync(layout.programs, 'utf8'));
  });

  test('restarts after SIGKILL', async () => {
    const killed = await killService(local);
    expect((await local.serving()).pid).not.toBe(killed);
    expect(readLog(local)).toContain('the service ended (SIGKILL)');
  });

  test('is not stopped through a copy of its home', async () => {
    const copy = createHome();
    cpSync(join(local.home, 'run'), join(copy.home, 'run'), { recursive: true });
    expect(await stopService(copy.env)).toBe(false);
    expect((await local.state()).status).toBe('serving');
  });

  test('stops, with its database', async () => {
    const pids = [findSupervisor(local).pid, (await local.state()).pid, readDatabasePid(local)];
    expect((await local.cli('stop')).stdout).toBe('Standing has stopped.\n');
    expect(pids.filter(getProcessStartTime)).toEqual([]);
    expect((await local.cli('stop')).stdout).toContain('not running');
  });

  test('survives a killed supervisor, and stop terminates the orphaned database', async () => {
    await ensureRunning(local.env, startOptions);
    process.kill(findSupervisor(local).pid, 'SIGKILL');
    // The service logs this request to a pipe that has no reader.
    const makeKey = () => local.cli('keys', 'create', 'reviewer', '--name', 'reviewer');
    expect([(await makeKey()).code, (await makeKey()).code]).toEqual([0, 0]);
    expect(await local.state()).toMatchObject({ status: 'serving', supervised: false });
    const database = readDatabasePid(local);
    await killService(local);
    await local.cli('stop');
    expect(getProcessStartTime(database)).toBeUndefined();
  });
});

describe('a start that fails', () => {
  let settings;
  beforeAll(async () => (settings = { STANDING_DATABASE_URL: (await startDatabase()).url }));

  test('reports the error to every caller, is not retried, and succeeds once fixed', async () => {
    const local = createHome(settings);
    local.configure({ STANDING_LOG_LEVEL: 'loud' });
    const results = await Promise.allSettled(
      [1, 2, 3].map(() => ensureRunning(local.env, startOptions)),
    );
    for (const { reason } of results) expect(reason.message).toContain('STANDING_LOG_LEVEL');
    expect(readLog(local).match(/STANDING_LOG_LEVEL/g)).toHaveLength(1);
    expect((await local.state()).status).toBe('stopped');

    local.configure();
    await expect(ensureRunning(local.env, { waitMs: 0 })).rejects.toThrow('still starting');
    await local.serving();

    local.configure({ STANDING_LOG_LEVEL: 'loud' });
    await killService(local);
    await waitUntil(async () => expect((await local.state()).status).toBe('stopped'));
    expect(readLog(local).match(/STANDING_LOG_LEVEL/g)).toHaveLength(1 + 5);
  });

  test('does not mistake another program on the port for the service', async () => {
    const other = createServer((_, reply) => reply.end('{"status":"ok","service":"standing"}'));
    await once(other.listen(0, '127.0.0.1'), 'listening');
    registerCleanup(() => other.close());
    const { port } = other.address();
    expect(await createHome({ ...settings, STANDING_PORT: port }).cli('start')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`Port ${port} is in use`),
    });
  });
});

test('ensureRunning reuses a foreground service, and stopService terminates it', async () => {
  const local = createHome();
  const service = await startService(local.env);
  await ensureRunning(local.env, startOptions);
  expect(await local.state()).toMatchObject({ pid: service.child.pid, supervised: false });
  expect(await stopService(local.env)).toBe(true);
  expect((await service.ended).code).toBe(0);
});

test('nothing starts when STANDING_URL names another service', async () => {
  const local = createHome({ STANDING_URL: 'http://127.0.0.1:1' });
  await ensureRunning(local.env, startOptions);
  expect((await local.state()).status).toBe('stopped');
});

test('stopService does not signal a process that reused a recorded pid', async () => {
  const { home, env } = createHome();
  const { pid } = spawnProcess('sleep', ['60']).child;
  recordProcess(home, { role: 'service', pid });
  const path = join(home, 'run', `${pid}.json`);
  const record = JSON.parse(readFileSync(path, 'utf8'));
  const identity = record.identity.replace(
    getProcessStartTime(pid),
    getProcessStartTime(process.pid),
  );
  writeFileSync(path, JSON.stringify({ ...record, identity }));
  writeFileSync(join(home, 'run', '1.json'), '{"pid":');
  expect(await stopService(env)).toBe(false);
  expect(getProcessStartTime(pid)).toBeDefined();
});

test('the log rotates at logBytesMax and keeps the newest lines', () => {
  const home = join(createTempDirectory(), 'home');
  mkdirSync(home);
  for (let n = 0; n < 200; n++) appendToLog(home, `${'x'.repeat(60_000)} ${n}\n`);
  expect(readLog({ home }).endsWith(' 199\n')).toBe(true);
  for (const path of [getServiceLogPath(home), `${getServiceLogPath(home)}.previous`]) {
    expect(statSync(path).size).toBeLessThanOrEqual(logBytesMax);
  }
});
