import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { waitUntil } from '../../support/processes.js';
import { startDatabase, startService, createUniqueName } from '../../support/service.js';

let database;
let service;

beforeAll(async () => {
  database = await startDatabase();
  service = await startService({ STANDING_DATABASE_URL: database.url });
});

async function requireStandby(name) {
  await database.query(`ALTER SYSTEM SET synchronous_standby_names = '${name}'`);
  await database.query('SELECT pg_reload_conf()');
}

afterEach(() => requireStandby(''));

const waitForBlockedStatement = (statement) =>
  waitUntil(async () => {
    const [{ pid }] = await database.query(
      `SELECT pid FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND query LIKE $1`,
      [`%${statement}%`],
    );
    return pid;
  });

/** The setting applies asynchronously after the reload, so this probes until a commit blocks. */
async function disconnectStandby() {
  await requireStandby('absent');
  const probe = 'SELECT FROM agents FOR KEY SHARE -- probe';
  let isWaiting = false;
  const probing = (async () => {
    while (!isWaiting) await database.query(probe);
  })();
  const pid = await waitForBlockedStatement(probe.slice(-8));
  isWaiting = true;
  await database.query('SELECT pg_cancel_backend($1)', [pid]);
  await probing;
}

it.each(['pg_cancel_backend', 'pg_terminate_backend'])(
  'delays the reply for an unreplicated decision after %s',
  async (interrupt) => {
    const agent = createUniqueName();
    await disconnectStandby();
    let isAnswered = false;
    const reply = service.call(agent).finally(() => (isAnswered = true));
    await database.query(`SELECT ${interrupt}($1)`, [
      await waitForBlockedStatement('WITH outdated'),
    ]);

    await waitForBlockedStatement(`'.' FOR KEY SHARE`);
    const stored = await database.query('SELECT id FROM ledger WHERE root = $1', [agent]);
    expect(isAnswered).toBe(false);

    await requireStandby('');
    expect(stored).toEqual([{ id: (await reply).body.decision_id }]);
  },
);

it.each([
  ['revocation', 'UPDATE "keys"', (id) => service.send('DELETE', `/v1/keys/${id}`, {})],
  ['new key', 'INSERT INTO "keys"', () => service.post('/v1/keys', { role: 'gateway' })],
])('returns 503 for an unreplicated %s', async (_, statement, send) => {
  const { id } = await service.withKey({ role: 'gateway' });
  await disconnectStandby();
  const reply = send(id);
  for (const blockedStatement of [statement, `'.' FOR KEY SHARE`])
    await database.query('SELECT pg_cancel_backend($1)', [
      await waitForBlockedStatement(blockedStatement),
    ]);
  expect((await reply).status).toBe(503);
});

it('writes checkpoint.json only after the checkpoint is replicated', async () => {
  const checkpointPath = join(service.home, 'checkpoint.json');
  await service.post('/v1/audit/checkpoints');
  // Simulates a replica that finds another replica's checkpoint in the database.
  rmSync(checkpointPath);
  await disconnectStandby();
  const reply = service.post('/v1/audit/checkpoints');
  await waitForBlockedStatement(`'.' FOR KEY SHARE`);
  expect(existsSync(checkpointPath)).toBe(false);

  await requireStandby('');
  await reply;
  expect(existsSync(checkpointPath)).toBe(true);
});
