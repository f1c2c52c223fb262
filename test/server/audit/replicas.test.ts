import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import pg from 'pg';
import { waitUntil, createTempDirectory } from '../../support/processes.js';
import { formatVerdict, startDatabase, startService } from '../../support/service.js';

let database, firstReplica, secondReplica, directory;

const gitStatus = { tool: 'Bash', input: { command: 'git status' }, cwd: '/srv/shop' };
const archiveEvents = async (replica) => {
  await sleep(2);
  return replica.post('/v1/audit/archives', { before: new Date().toISOString() });
};
const listEventIds = async (agent) => (await secondReplica.events(agent)).map(({ id }) => id);
const readArchivedIds = () =>
  readdirSync(directory)
    .flatMap((name) =>
      gunzipSync(readFileSync(join(directory, name)))
        .toString()
        .trim()
        .split('\n'),
    )
    .flatMap((line) => JSON.parse(line).event?.id ?? []);

beforeAll(async () => {
  database = await startDatabase();
  directory = createTempDirectory();
  const env = {
    STANDING_DATABASE_URL: database.url,
    STANDING_ADMIN_KEY: 'a'.repeat(40),
    STANDING_SIGNING_KEY: 'b'.repeat(64),
    STANDING_ARCHIVE_FOLDER: directory,
  };
  [firstReplica, secondReplica] = await Promise.all([startService(env), startService(env)]);
});

it('lets one replica archive at a time, while the other keeps deciding', async () => {
  for (const replica of [firstReplica, secondReplica, firstReplica])
    await replica.decide('good', gitStatus);
  const old = await listEventIds('good');
  const blocker = new pg.Client(database.url);
  await blocker.connect();
  // Only archiving reads this whole table, so the first run blocks here with its lock held.
  await blocker.query('BEGIN; LOCK trace_cursors');
  const first = archiveEvents(firstReplica);
  const waiting = `SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND query = 'TABLE trace_cursors'`;
  await waitUntil(async () => expect(await database.query(waiting)).toHaveLength(1));
  const second = await archiveEvents(secondReplica);
  const { decision_id } = await secondReplica.decide('good', gitStatus);
  await blocker.end();

  expect(second.status).toBe(409);
  expect((await first).body).toMatchObject({ events: 3, rows_removed: 3, files: 1 });
  expect((await archiveEvents(secondReplica)).body).toMatchObject({
    events: 1,
    rows_removed: 1,
    files: 1,
  });
  expect(readArchivedIds().sort()).toEqual([...old, decision_id].sort());
  expect(await firstReplica.decide('good', gitStatus)).toMatchObject({ state_version: 5 });
});

it('keeps an open Hold, which a second source can still corroborate', async () => {
  const createSource = (source) =>
    firstReplica.withKey({ role: 'source', source, reliability: 0.9 });
  const postEvidence = async (source, decision_id) => {
    const evidence = { agent_id: 'held', decision_id, kind: 'catastrophic', confidence: 0.8 };
    return (await (await createSource(source)).post('/v1/evidence', evidence)).body;
  };
  await firstReplica.decide('held', gitStatus);
  const { decision_id } = await firstReplica.decide('held', gitStatus);
  expect(await postEvidence('scanner', decision_id)).toMatchObject({ admission: 'hold' });
  const [, ...heldCase] = await listEventIds('held');
  // These rows would also retain the decision.
  await database.query('DELETE FROM notices; DELETE FROM reviews');
  await archiveEvents(secondReplica);

  expect(await listEventIds('held')).toEqual(heldCase);
  expect(await postEvidence('witness', decision_id)).toMatchObject({ reason: 'corroborated' });
  expect(formatVerdict(await secondReplica.decide('held', gitStatus))).toBe(
    'deny authorization_suspended',
  );
});

it('keeps an open Hold that names no call, and removes an expired one', async () => {
  const scanner = await firstReplica.withKey({
    role: 'source',
    source: 'scanner',
    reliability: 0.9,
  });
  const evidence = { agent_id: 'lone', kind: 'beyond_scope', confidence: 0.8 };
  await scanner.post('/v1/evidence', evidence);
  const open = await listEventIds('lone');
  await scanner.post('/v1/evidence', { ...evidence, expires_at: new Date(Date.now() + 1_500) });
  await waitUntil(async () => expect(await listEventIds('lone')).toHaveLength(3));
  await database.query('DELETE FROM notices; DELETE FROM reviews');
  await archiveEvents(firstReplica);

  expect(await listEventIds('lone')).toEqual(open);
  expect((await secondReplica.get('/v1/audit/verify')).body).toMatchObject({
    whole: true,
    faults: [],
  });
});

it('keeps deciding after an erasure on the system chain', async () => {
  const grant = { rule: 'upload', scope: 'shop', seconds: 60, reason: 'Asked by the release team' };
  const { id } = (await firstReplica.post('/v1/grants', grant)).body;
  expect((await firstReplica.post('/v1/audit/erasures', { event_id: id })).status).toBe(200);

  for (const replica of [firstReplica, secondReplica]) {
    expect((await replica.call('later', gitStatus)).body).toMatchObject({ decision: 'allow' });
  }
  expect((await secondReplica.get('/v1/audit/verify')).body).toMatchObject({
    whole: true,
    faults: [],
  });
  expect(await firstReplica.cli('backtest', 'balanced')).toMatchObject({ code: 0 });
});
