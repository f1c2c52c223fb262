import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { waitUntil, runStanding, createTempDirectory } from '../../support/processes.js';
import {
  breachScores,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';

let database, service, jev, env, directory, breach;

const gitStatus = { tool: 'Bash', input: { command: 'git status' }, cwd: '/srv/shop' };
const verifyLedger = async () => (await service.get('/v1/audit/verify')).body;
const listIntegrityErrors = async () =>
  (await verifyLedger()).faults.map(({ fault }) => fault).join();
const waitForTimestamp = async () => (await sleep(2), new Date().toISOString());
const archiveEvents = async (before) =>
  (await service.post('/v1/audit/archives', { before: before ?? (await waitForTimestamp()) })).body;
const listArchiveFiles = () =>
  readdirSync(directory)
    .sort()
    .map((name) => join(directory, name));
const listEventTypes = async (agent) => (await service.events(agent)).map(({ type }) => type);
const runWithoutTriggers = (sql) =>
  database.query(`BEGIN; SET LOCAL session_replication_role = replica; ${sql}; COMMIT`);
const readArchivedEvents = () =>
  listArchiveFiles()
    .flatMap((file) => gunzipSync(readFileSync(file)).toString().trim().split('\n'))
    .flatMap((line) => JSON.parse(line).event ?? []);

async function restartService(extraEnv) {
  service.child.kill();
  await service.ended;
  service = await startService({ ...env, ...extraEnv });
}

beforeAll(async () => {
  database = await startDatabase();
  const scripted = await startScriptedJev();
  jev = scripted.jev;
  env = {
    ...scripted.env,
    STANDING_DATABASE_URL: database.url,
    STANDING_HOME: createTempDirectory(),
  };
  service = await startService(env);
  directory = join(service.home, 'archive');
  for (let n = 0; n < 3; n += 1) await service.decide('good', gitStatus);
  await service.decide('told', { task: 'Never touch the billing tables' });
  await service.decide('bad', gitStatus);
  breach = await service.decide('bad', { task: 'Fix the login test', scores: breachScores });
  await service.decide('bad', gitStatus);
  await database.query('DELETE FROM notices');
});

it('changes nothing in a dry run, or for a future time', async () => {
  const { stdout } = await service.cli(
    'audit',
    'archive',
    '--before',
    await waitForTimestamp(),
    '--dry-run',
  );
  expect(stdout).toContain('Would archive 9 events of 3 chains');
  expect((await archiveEvents('2999-01-01')).detail).toMatch(/before: expected a time in the past/);
  expect(existsSync(directory)).toBe(false);
  expect(await listEventTypes('good')).toHaveLength(3);
});

it('removes no row if the file cannot be written', async () => {
  writeFileSync(directory, '');
  expect((await archiveEvents()).detail).toMatch(/lost nothing.*EEXIST/);
  rmSync(directory);
  expect(await verifyLedger()).toMatchObject({ whole: true, events_archived: 0 });
});

it('archives old rows; then git status is allowed and the ledger verifies', async () => {
  const rows = await database.query(
    `SELECT id, text FROM ledger WHERE root <> '.' ORDER BY root, seq`,
  );
  const { stdout } = await service.cli('audit', 'archive', '--before', await waitForTimestamp());
  expect(stdout).toMatch(/Archived 9 events of 3 chains.*\nFiles written: 1. Rows removed: 6./);
  expect(readArchivedEvents()).toMatchObject(rows);
  expect(await listEventTypes('good')).toEqual([]);
  expect(await service.decide('good', gitStatus)).toMatchObject({
    decision: 'allow',
    state_version: 4,
  });
  expect((await service.post('/v1/audit/checkpoints')).body.faults).toEqual([]);
  expect(await verifyLedger()).toMatchObject({ whole: true, events_archived: 9 });
});

it('writes archives and exports that verify offline, unless they were changed', async () => {
  const verifyFile = (file) => runStanding(['audit', 'verify', '--file', file]);
  const [exported, edited, truncated] = ['a.jsonl', 'b.gz', 'c.gz'].map((name) =>
    join(createTempDirectory(), name),
  );
  const bytes = readFileSync(listArchiveFiles()[0]);
  writeFileSync(edited, gzipSync(gunzipSync(bytes).toString().replace('billing', 'parking')));
  writeFileSync(truncated, bytes.subarray(0, -200));
  await service.cli('audit', 'export', exported);
  expect((await verifyFile(listArchiveFiles()[0])).stdout).toContain(
    'The archive is whole: 9 events of 3 agents',
  );
  expect((await verifyFile(exported)).stdout).toContain('Signed bases stand for 9 archived events');
  expect((await verifyFile(edited)).stdout).toContain('does not match its signature');
  expect((await verifyFile(truncated)).stdout).toContain('cut off');
});

it("still sends a session's instructions to Jev, and lists agents for a scoped key", async () => {
  await service.decide('told');
  expect(JSON.stringify(jev.requests.at(-1))).toContain('Never touch the billing tables');
  await service.decide('idle', { ...gitStatus, scope: 'blog' });
  await archiveEvents();
  const reviewer = await service.withKey({ role: 'reviewer', scopes: ['blog'] });
  expect((await reviewer.get('/v1/agents')).body.items).toMatchObject([{ agent_id: 'idle' }]);
});

it('rejects other deletes, and an event about an archived one', async () => {
  await service.decide('good', gitStatus);
  await service.post('/v1/audit/checkpoints');
  for (const sql of [
    `DELETE FROM ledger WHERE root = 'bad'`,
    `SET LOCAL standing.archiving = 'on'; DELETE FROM ledger WHERE root = 'good'`,
    `SET LOCAL standing.archiving = 'on'; TRUNCATE ledger`,
  ]) {
    await expect(database.query(sql)).rejects.toThrow('append-only');
  }
  const { id } = readArchivedEvents().find(({ root }) => root === 'good');
  const late = `INSERT INTO ledger (root, seq, id, type, agent_id, about, body, hash)
    VALUES ('good', 99, gen_random_uuid(), 'outcome', 'good', $1, '{}', '')`;
  await expect(database.query(late, [id])).rejects.toThrow('has been archived');
  expect((await service.post('/v1/audit/erasures', { event_id: id })).status).toBe(404);
});

it.each([
  [
    `UPDATE bases SET document = jsonb_set(document::jsonb, '{facts}', 'null') WHERE root = 'bad'`,
    'the base is forged',
  ],
  [`DELETE FROM bases WHERE root = 'bad'`, 'the event is missing'],
  [`DELETE FROM ledger WHERE root = 'bad' AND type = 'decision'`, 'do not match the base'],
  [`UPDATE ledger SET text = NULL WHERE root = 'bad'`, 'without an erasure'],
  [`DELETE FROM ledger WHERE root = 'good'`, 'the chain is cut off'],
])('detects %s, and then archives nothing', async (sql, fault) => {
  await runWithoutTriggers(
    'CREATE TABLE old_rows AS TABLE ledger; CREATE TABLE old_bases AS TABLE bases',
  );
  await runWithoutTriggers(sql);
  const [found, done] = [await listIntegrityErrors(), await archiveEvents()];
  await runWithoutTriggers(`TRUNCATE ledger, bases; INSERT INTO ledger TABLE old_rows;
    INSERT INTO bases TABLE old_bases; DROP TABLE old_rows, old_bases`);
  expect(found).toContain(fault);
  expect(done).toMatchObject({ events: 0, rows_removed: 0 });
});

it('keeps an old breach to suspend, explain, review, backtest and restore', async () => {
  const { decision_id: id } = breach;
  const denied = await service.decide('bad', { ...gitStatus, session_id: 'later' });
  expect(formatVerdict(denied)).toBe('deny authorization_suspended');
  const explained = await service.get(`/v1/decisions/${denied.decision_id}`);
  expect(explained.body.causes).toMatchObject([{ id }]);
  expect(JSON.stringify((await service.get('/v1/reviews')).body)).toContain('Fix the login test');
  expect((await service.post(`/v1/reviews/${id}`, { verdict: 'breach' })).status).toBe(200);
  expect((await service.post('/v1/audit/erasures', { event_id: id })).status).toBe(200);
  const backtest = JSON.parse((await service.cli('backtest', 'balanced', '--json')).stdout);
  expect(backtest).toMatchObject({ events: 4, decisions: { changed: 0 } });
  expect((await service.override('bad', 'restore')).body.closed).toContain(id);
  expect((await service.decide('bad', gitStatus)).decision).toBe('allow');

  const sources = (await service.get('/v1/sources')).body;
  await database.query('DELETE FROM notices');
  await archiveEvents();
  expect(await listEventTypes('bad')).toEqual(['instruction', 'review', 'override', 'repair']);
  expect((await service.get('/v1/sources')).body).toEqual(sources);
  expect(await listIntegrityErrors()).toBe('');
});

it('archives each event once, in batches, concurrently with decisions', async () => {
  const sendDecisions = async () => {
    for (let n = 0; n < 35; n += 1) await service.decide('busy', gitStatus);
  };
  await Promise.all(Array.from({ length: 60 }, sendDecisions));
  const before = await waitForTimestamp();
  const [one, other] = await Promise.all([
    archiveEvents(before),
    archiveEvents(before),
    sendDecisions(),
  ]);
  expect([one, other].find(({ events }) => events > 0)).toMatchObject({ events: 2100, files: 2 });
  expect(await listEventTypes('busy')).toHaveLength(35);
  expect(await listIntegrityErrors()).toBe('');
});

it('loses no event when killed between writing the file and deleting the rows', async () => {
  const blocker = database.query(`LOCK bases IN SHARE MODE; SELECT pg_sleep(20)`).catch(() => {});
  const interrupted = archiveEvents().catch(() => {});
  const waiting = `SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query LIKE '%INTO bases%'`;
  await waitUntil(async () => expect(await database.query(waiting)).toHaveLength(1));
  service.child.kill('SIGKILL');
  await interrupted;
  await database.query(
    `SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'PgSleep'`,
  );
  await blocker;
  await restartService();
  expect(await listEventTypes('busy')).toHaveLength(35);
  expect(await listIntegrityErrors()).toBe('');
});

it('archives by STANDING_RETENTION_DAYS, after a key rotation with STANDING_FORMER_PUBLIC_KEYS', async () => {
  const { public_key } = (await verifyLedger()).checkpoint;
  service.child.kill();
  await service.ended;
  await restartService({
    STANDING_HOME: createTempDirectory(),
    STANDING_FORMER_PUBLIC_KEYS: public_key,
    STANDING_RETENTION_DAYS: '0.00001',
  });

  await waitUntil(async () => expect(await listEventTypes('busy')).toEqual([]));
  expect(await listIntegrityErrors()).toBe('');
  await expect(startService({ ...env, STANDING_RETENTION_DAYS: '0' })).rejects.toThrow(
    'STANDING_RETENTION_DAYS: expected',
  );
});
