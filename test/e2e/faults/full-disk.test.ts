import { execFileSync, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getProcessStartTime } from '#local-runtime/process';
import { createBackgroundHome } from '../../support/background.js';
import {
  createTempDirectory,
  registerCleanup,
  runStanding,
  standingBin,
  waitUntil,
} from '../../support/processes.js';
import { createTestClient, startDatabase, startService } from '../../support/service.js';

const diskBytes = 96 * 1024 * 1024;
const diskFullMessage = "The database's disk is full.";

// Mounting needs CAP_SYS_ADMIN, as does `unshare`. Root in a container usually lacks it.
const canMount = process.env.CI || spawnSync('unshare', ['--mount', 'true']).status === 0;

(canMount ? describe : describe.skip)('with the home on a full tmpfs', () => {
  let local, client, fillerPath;

  const fillDisk = () =>
    expect(() => writeFileSync(fillerPath, Buffer.alloc(diskBytes))).toThrow('ENOSPC');

  async function listFaults() {
    const env = { ...local.env, HOME: createTempDirectory() };
    const { stdout } = await runStanding(['doctor', '--json'], { env, cwd: env.HOME });
    const { checks } = JSON.parse(stdout);
    return checks.filter(({ status }) => status === 'fault').map(({ detail }) => detail);
  }

  async function expectRecovery() {
    rmSync(fillerPath);
    const { url } = await local.serving();
    client = createTestClient(url, readFileSync(join(local.home, 'admin.key'), 'utf8').trim());
    await waitUntil(() => client.decide('coder'));
    expect((await client.get('/v1/audit/verify')).body.whole).toBe(true);
  }

  beforeAll(async () => {
    const home = createTempDirectory();
    execFileSync('mount', ['-t', 'tmpfs', '-o', `size=${diskBytes},mode=700`, 'tmpfs', home]);
    registerCleanup(() => execFileSync('umount', ['--lazy', home]));
    fillerPath = join(home, 'filler');
    local = createBackgroundHome(home, { STANDING_PORT: 0 });
    await local.cli('start');
    const { url } = await local.serving();
    client = createTestClient(url, readFileSync(join(home, 'admin.key'), 'utf8').trim());
    await client.decide('coder');
  });

  it('names the full disk in decisions, health, status and doctor, then recovers', async () => {
    fillDisk();
    const unavailable = { status: 503, body: { detail: diskFullMessage } };
    expect(await client.get('/v1/health')).toMatchObject(unavailable);
    const input = { text: randomBytes(20_000).toString('hex').replace(/.{8}/g, '$& ') };
    expect(await client.call('coder', { input })).toMatchObject(unavailable);
    expect(await local.cli('status')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(diskFullMessage),
    });
    expect(await listFaults()).toContainEqual(expect.stringContaining(diskFullMessage));
    await expectRecovery();
  });

  it('names the full disk while PostgreSQL cannot restart, then recovers', async () => {
    const pidPath = join(local.home, 'postgres', 'data', 'postmaster.pid');
    const pid = parseInt(readFileSync(pidPath, 'utf8'));
    process.kill(pid, 'SIGQUIT');
    // PostgreSQL frees its pid file and shared memory file on exit, so the disk is filled again.
    await waitUntil(async () => {
      fillDisk();
      expect(getProcessStartTime(pid)).toBeUndefined();
      expect((await client.get('/v1/health')).body.detail).toBe(diskFullMessage);
    });
    await expectRecovery();
  });

  it('keeps the supervisor running, which restarts the service once space is freed', async () => {
    const { pid } = await local.serving();
    fillDisk();
    process.kill(pid, 'SIGKILL');
    await waitUntil(() => expect(getProcessStartTime(pid)).toBeUndefined());
    expect(await listFaults()).toContainEqual(expect.stringMatching(/disk.* is full/));
    expect(await local.state()).toMatchObject({ supervised: true });
    await expectRecovery();
    expect(readdirSync(join(local.home, 'run')).filter((name) => name[0] === '.')).toEqual([]);
  });
});

describe('with an external database', () => {
  let database;
  beforeAll(async () => (database = await startDatabase()));

  (process.platform === 'linux' ? it : it.skip)('serves when its log gets ENOSPC', async () => {
    const command = ['sh', '-c', 'exec "$@" 2>/dev/full', 'sh', process.execPath, standingBin];
    const service = await startService({ STANDING_DATABASE_URL: database.url }, command);
    expect((await service.override('coder', 'suspend')).status).toBe(200);
    await service.stop();
  });

  // Managed PostgreSQL services switch to read-only before their disk is full.
  it('reports a read-only database', async () => {
    const service = await startService({ STANDING_DATABASE_URL: database.url });
    await database.query('ALTER SYSTEM SET default_transaction_read_only = on');
    await database.query('SELECT pg_reload_conf()');
    const unavailable = { status: 503, body: { detail: 'The database is read-only.' } };
    await waitUntil(async () => {
      expect(await service.get('/v1/health')).toMatchObject(unavailable);
      expect(await service.call('coder')).toMatchObject(unavailable);
    });
  });
});
