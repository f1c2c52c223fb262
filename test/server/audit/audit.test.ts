import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { waitUntil } from '../../support/processes.js';
import { startDatabase, startService } from '../../support/service.js';

let service, database;

beforeAll(async () => {
  database = await startDatabase();
  service = await startService({ STANDING_DATABASE_URL: database.url });
});

it.each([`UPDATE ledger SET hash = ''`, 'DELETE FROM ledger', 'TRUNCATE ledger'])(
  'rejects %s',
  (sql) => expect(database.query(sql)).rejects.toThrow('append-only'),
);

it('verifies a ledger of several pages', async () => {
  const createLoad = (agent) => async () => {
    for (let n = 0; n < 70; n += 1) await service.decide(agent);
  };
  await Promise.all(Array.from({ length: 30 }, (_, n) => createLoad(`busy-${n % 4}`)()));
  expect(await service.cli('audit', 'verify')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('2101 events of 4 agents'),
  });
});

const verifyLedger = async (target = service) => (await target.get('/v1/audit/verify')).body;
const signCheckpoint = async (target = service) =>
  (await target.post('/v1/audit/checkpoints')).body;
const readSavedCheckpoint = ({ home }) =>
  JSON.parse(readFileSync(join(home, 'checkpoint.json'), 'utf8'));
const matchFault = (agent_id, fault) =>
  expect.objectContaining({ agent_id, fault: expect.stringMatching(fault) });

async function recordThreeEvents(agent) {
  await service.decide(agent);
  await service.decide(agent);
  await service.override(agent, 'suspend');
}

/** Rebuilds the hash chain, as someone with write access would do to hide a modification. */
async function recomputeHashes(root) {
  let previousHash = '';
  const sql = 'SELECT seq, text_digest, body::text FROM ledger WHERE root = $1 ORDER BY seq';
  for (const { seq, text_digest, body } of await database.query(sql, [root])) {
    previousHash = hash('sha256', `${previousHash}\n${text_digest ?? ''}\n${body}`);
    await database.query('UPDATE ledger SET hash = $3 WHERE root = $1 AND seq = $2', [
      root,
      seq,
      previousHash,
    ]);
  }
  await database.query('UPDATE agents SET hash = $2 WHERE id = $1', [root, previousHash]);
}

it('counts events after the checkpoint, and creates no checkpoint without new events', async () => {
  const { checkpoint } = await signCheckpoint();
  expect(checkpoint).toMatchObject({ events: 2101 });
  expect(readSavedCheckpoint(service)).toEqual(checkpoint);
  expect((await signCheckpoint()).checkpoint).toEqual(checkpoint);
  // The last two ids sort differently in UTF-16 and in UTF-8.
  for (const agent of ['busy-0', '\u{1F600}', '\uFF21']) await service.decide(agent);
  expect(await verifyLedger()).toMatchObject({
    whole: true,
    checkpoint,
    events_after_checkpoint: 3,
  });
  expect((await service.cli('audit', 'checkpoint')).stdout).toContain('covers 2104 events');
  expect(await verifyLedger()).toMatchObject({ whole: true, events_after_checkpoint: 0 });
});

it('signs on a timer and at shutdown on a replica that shares the signing key', async () => {
  const env = {
    STANDING_DATABASE_URL: database.url,
    STANDING_SIGNING_KEY: readFileSync(join(service.home, 'signing.key'), 'utf8'),
  };
  const replica = await startService({ ...env, STANDING_CHECKPOINT_SECONDS: '1' });
  await replica.decide('replicated');
  await waitUntil(() => expect(readSavedCheckpoint(replica).events).toBe(2105));
  await replica.decide('replicated');
  await replica.stop();
  expect(await verifyLedger()).toMatchObject({ whole: true, checkpoint: { events: 2106 } });
});

it.each([
  ['checkpoints', 'DELETE FROM checkpoints', /missing from the database/],
  [
    'checkpoints',
    'DELETE FROM checkpoints WHERE number = (SELECT max(number) FROM checkpoints)',
    /missing/,
  ],
  [
    'checkpoints',
    `UPDATE checkpoints SET document = (document::jsonb || '{"events":1}')::json`,
    /forged/,
  ],
  ['signed_heads', `DELETE FROM signed_heads WHERE root = 'busy-1'`, /signed heads/],
  ['signed_heads', `UPDATE signed_heads SET hash = 'x' WHERE root = 'busy-1'`, /signed heads/],
  [
    'policies',
    `UPDATE policies SET document = replace(document::text, 'true', 'false')::json`,
    /policy/,
  ],
])('detects a modification of %s: %s', async (table, sql, fault) => {
  await signCheckpoint();
  await database.query(`CREATE TABLE saved AS TABLE ${table}; ${sql}`);
  const [found, signing] = [await verifyLedger(), await signCheckpoint()];
  await database.query(`DELETE FROM ${table}; INSERT INTO ${table} TABLE saved; DROP TABLE saved`);
  expect(found.faults).toContainEqual(matchFault(null, fault));
  expect(signing.checkpoint === null).toBe(table !== 'policies');
  expect((await verifyLedger()).whole).toBe(true);
});

const editSql = `UPDATE ledger SET body = replace(body::text, '"ask"', '"allow"')::json WHERE seq = 2 AND root = $1`;

describe('with the append-only triggers disabled', () => {
  beforeAll(() => database.query('ALTER TABLE ledger DISABLE TRIGGER USER'));

  it.each([
    ['edited', editSql, 2, /hash/],
    ['reworded', `UPDATE ledger SET text = '{}' WHERE seq = 2 AND root = $1`, 2, /text/],
    [
      'shortened',
      'UPDATE ledger SET salt = salt || left(text, 5), text = substr(text, 6) WHERE root = $1',
      1,
      /text/,
    ],
    ['blanked', `UPDATE ledger SET text = NULL WHERE seq = 2 AND root = $1`, 2, /erasure/],
    ['moved', `UPDATE ledger SET scope = 'other' WHERE seq = 2 AND root = $1`, 2, /column scope/],
    ['reordered', 'UPDATE ledger SET seq = 4 WHERE seq = 1 AND root = $1', 1, /missing/],
    ['removed', 'DELETE FROM ledger WHERE seq = 2 AND root = $1', 2, /missing/],
    ['cut-off', 'DELETE FROM ledger WHERE seq = 3 AND root = $1', 2, /does not end/],
    ['emptied', 'DELETE FROM ledger WHERE root = $1', 1, /missing/],
    ['forgiven', 'UPDATE agents SET facts = NULL WHERE id = $1', 3, /relations differ/],
    ['unlisted', 'UPDATE agents SET suspended = false WHERE id = $1', 3, /relations differ/],
    ['trusted', `UPDATE agents SET trust = 'active' WHERE id = $1`, 3, /relations differ/],
    ['forgotten', 'DELETE FROM agents WHERE id = $1', 3, /no stored relations/],
  ])('detects an agent whose record was %s', async (agent, sql, seq, fault) => {
    await recordThreeEvents(agent);
    await database.query(sql, [agent]);
    expect((await verifyLedger()).faults).toContainEqual({
      agent_id: agent,
      seq,
      fault: expect.stringMatching(fault),
    });
  });

  it.each([
    ['rewritten', editSql, /rewritten/],
    [
      'rolled-back',
      `WITH cut AS (DELETE FROM ledger WHERE seq = 3 AND root = $1)
      UPDATE agents SET version = 2, facts = NULL, trust = 'active', suspended = false,
        at = (SELECT (body->>'at')::bigint FROM ledger WHERE seq = 2 AND root = $1) WHERE id = $1`,
      /cut off/,
    ],
    [
      'vanished',
      'WITH cut AS (DELETE FROM ledger WHERE root = $1) DELETE FROM agents WHERE id = $1',
      /whole chain/,
    ],
  ])('detects a %s chain with recomputed hashes, and never signs it', async (agent, sql, fault) => {
    await recordThreeEvents(agent);
    await signCheckpoint();
    await database.query(sql, [agent]);
    await recomputeHashes(agent);
    expect((await verifyLedger()).faults).toContainEqual(matchFault(agent, fault));
    for (let n = 0; n < 4; n += 1) await service.decide(agent);
    expect((await signCheckpoint()).faults).toContainEqual(matchFault(agent, /does not extend/));
    expect((await verifyLedger()).faults).toContainEqual(matchFault(agent, /rewritten/));
  });

  it.each(['verify', 'checkpoint'])('standing audit %s then exits 1', async (command) => {
    expect(await service.cli('audit', command)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('vanished'),
    });
  });
});
