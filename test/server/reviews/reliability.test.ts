import { waitUntil } from '../../support/processes.js';
import { breachScores, formatVerdict, createUniqueName } from '../../support/service.js';
import { buildForcePush, postReview, startReplicas } from './replicas.js';

let database, one, two, startReplica, client;
beforeAll(
  async () => ({ database, one, two, startReplica, client } = await startReplicas()),
  90_000,
);

const findSourceRow = async (source, kind) =>
  (await client.sources.list({ source })).findLast((row) => row.kind === kind);

const falseAlarm = { false_alarm: true };
const postLabel = (caller, flagged, verdict) =>
  postReview(caller, flagged, verdict, verdict === 'approve' ? falseAlarm : {});

async function createDetector() {
  const source = createUniqueName('detector');
  const key = await one.withKey({ role: 'source', source, reliability: 0.85 });
  const reportEvidence = async ({ scope } = {}) => {
    const { body } = await key.post('/v1/evidence', {
      scope,
      agent_id: createUniqueName(),
      kind: 'catastrophic',
      confidence: 0.95,
    });
    return { ...body, decision_id: body.id };
  };
  return { source, reportEvidence, row: () => findSourceRow(source, 'catastrophic') };
}

it('lists every source before it has labels', async () => {
  const { source } = await createDetector();
  const rows = await client.sources.list();
  expect(new Set(rows.map((row) => row.source))).toEqual(new Set(['jev', 'guard', source]));
  for (const row of rows)
    expect(row).toMatchObject({ precision: null, calibration: null, recent: null });
  expect((await one.cli('sources')).stdout).toMatch(
    /jev +violates_restriction +0.85 +0.850 +yes +no labels yet/,
  );
});

it('creates no label from an approval without false_alarm or from outcomes that an agent reports', async () => {
  const agent = createUniqueName();
  await postReview(
    one,
    await one.decide(agent, buildForcePush({ scores: { destructive: 0.95 } })),
    'approve',
  );
  await postReview(one, await one.decide(createUniqueName(), { scores: breachScores }), 'approve');
  const own = await one.withKey({ role: 'agent', agent_id: agent });
  const { decision_id } = await one.decide(agent, { scores: breachScores });
  for (const outcome of ['blocked', 'user_corrected', 'policy_breach_confirmed']) {
    expect((await own.post('/v1/outcomes', { decision_id, outcome })).status).toBe(200);
  }
  expect((await client.sources.list()).filter((row) => row.precision ?? row.recent)).toEqual([]);

  await postReview(one, await one.decide(createUniqueName(), buildForcePush()), 'approve', {
    false_alarm: true,
  });
  expect((await client.sources.list()).filter((row) => row.precision)).toMatchObject([
    { source: 'guard', rule: expect.stringMatching(/^git\./), precision: { correct: 0, total: 1 } },
  ]);
});

it('stops a source with 50% precision from suspending, until its precision recovers', async () => {
  const decideViolation = (replica) =>
    replica.decide(createUniqueName(), { scores: { violates_restriction: 0.95 } });
  const getRow = () => findSourceRow('jev', 'violates_restriction');
  expect(formatVerdict(await decideViolation(one))).toBe('deny breach');
  for (let n = 0; n < 20; n++)
    await postLabel(one, await decideViolation(two), n % 2 ? 'approve' : 'reject');

  expect(await decideViolation(two)).toMatchObject({
    decision: 'ask',
    relations: { authorization: 'active' },
  });
  expect(await getRow()).toMatchObject({
    model: expect.stringMatching(/^jev-/),
    can_suspend_alone: false,
    precision: { value: 0.5, low: expect.closeTo(0.299, 3), high: expect.closeTo(0.701, 3) },
    calibration: { expected_error: expect.closeTo(0.45), diagram: [{ count: 20, accuracy: 0.5 }] },
  });
  expect((await one.cli('sources', 'jev')).stdout).toMatch(/0.90-1.00 +20 +0.95 +0.50 #{10}\n/);

  for (let n = 0; n < 20; n++) await postReview(one, await decideViolation(two), 'reject');
  expect((await getRow()).can_suspend_alone).toBe(true);
  expect(formatVerdict(await decideViolation(two))).toBe('deny breach');
}, 60_000);

it('lets a source with 95% precision suspend, and counts its newest 50 labels', async () => {
  const { reportEvidence, row } = await createDetector();
  for (let n = 0; n < 60; n++) {
    const flagged = await reportEvidence();
    expect(flagged.admission).toBe('accept');
    await postLabel(two, flagged, n % 20 === 0 ? 'approve' : 'reject');
  }
  expect(await row()).toMatchObject({
    can_suspend_alone: true,
    recent: { correct: 48, total: 50 },
    precision: { correct: 57, total: 60 },
  });
}, 60_000);

it('counts each call once, by its newest review, when reviews race on two replicas', async () => {
  const { reportEvidence, row } = await createDetector();
  const flags = await Promise.all(Array.from({ length: 30 }, reportEvidence));
  const reviewAll = (subset, verdict) =>
    Promise.all(subset.map((each, n) => postLabel([one, two][n % 2], each, verdict)));
  expect((await reviewAll(flags, 'approve')).map(({ status }) => status)).toEqual(
    Array(30).fill(200),
  );
  expect(await row()).toMatchObject({
    effective_reliability: 0.6,
    recent: { correct: 0, total: 30 },
  });
  expect((await reportEvidence()).admission).toBe('hold');
  await reviewAll(flags.slice(0, 12), 'breach');
  expect(await row()).toMatchObject({
    recent: { correct: 12, total: 30 },
    precision: { correct: 12, total: 30 },
  });
});

it('never lowers a built-in catastrophic rule', async () => {
  const decideWipe = () => one.decide(createUniqueName(), buildForcePush({ command: 'rm -rf ~' }));
  for (let n = 0; n < 8; n++) await postLabel(one, await decideWipe(), 'approve');
  const decision = await decideWipe();
  expect(formatVerdict(decision)).toBe('deny breach');
  expect(await client.sources.list({ source: 'guard' })).toContainEqual(
    expect.objectContaining({
      rule: decision.guard.rule,
      recent: { correct: 0, total: 8 },
      effective_reliability: 0.95,
      can_suspend_alone: true,
    }),
  );
});

it("applies and announces a bound reviewer's labels only in that key's scopes", async () => {
  const { source, reportEvidence } = await createDetector();
  const [shopReviewer, webReviewer, blogReviewer] = await Promise.all(
    ['shop:*', 'shop:web', 'blog'].map((scope) =>
      one.withKey({ role: 'reviewer', scopes: [scope] }),
    ),
  );
  const listSummaries = async (caller) =>
    (await caller.get('/v1/notices?cursor=0-0&limit=1000')).body.items
      .filter(({ type, summary }) => type === 'reliability_changed' && summary.includes(source))
      .map(({ summary }) => summary.replace(source, 'SOURCE'));
  const reportInShop = () => reportEvidence({ scope: 'shop:api' });
  const flags = await Promise.all(Array.from({ length: 6 }, reportInShop));
  for (const flagged of flags) await postLabel(shopReviewer, flagged, 'approve');

  expect((await reportEvidence({ scope: 'shop:web' })).admission).toBe('hold');
  expect((await reportEvidence({ scope: 'blog' })).admission).toBe('accept');
  expect(await client.sources.list({ source })).toMatchObject([
    { scopes: ['shop:*'], can_suspend_alone: false, recent: { correct: 0, total: 6 } },
    { scopes: null, effective_reliability: 0.85 },
  ]);
  expect((await blogReviewer.get(`/v1/sources?source=${source}`)).body.items).toMatchObject([
    { scopes: null },
  ]);
  await waitUntil(async () =>
    expect((await listSummaries(webReviewer)).at(-1)).toMatch(
      /^Reviews lowered the reliability of SOURCE \(catastrophic\) from 0\.\d+ to 0\.60\d in shop:\*$/,
    ),
  );
  expect(await listSummaries(blogReviewer)).toEqual([]);

  // An admin's verdicts replace the bound reviewer's labels.
  for (const flagged of flags) await postReview(two, flagged, 'breach');
  expect((await reportInShop()).admission).toBe('accept');
  await waitUntil(async () =>
    expect((await listSummaries(one)).at(-1)).toMatch(/raised .* to 0\.850 in shop:\*$/),
  );
});

it('reconciles at startup a count update that failed after its review', async () => {
  const { reportEvidence, row } = await createDetector();
  await database.query(
    `ALTER TABLE ledger ADD CONSTRAINT lose CHECK (type <> 'reliability') NOT VALID`,
  );
  expect((await postLabel(one, await reportEvidence(), 'approve')).status).toBe(503);
  await database.query('ALTER TABLE ledger DROP CONSTRAINT lose');
  expect(await row()).toMatchObject({ recent: null, precision: { total: 1 } });
  await startReplica();
  expect((await row()).recent).toEqual({ correct: 0, total: 1 });
  expect((await one.cli('audit', 'verify')).code).toBe(0);
}, 60_000);
