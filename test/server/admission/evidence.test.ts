import { waitUntil } from '../../support/processes.js';
import {
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';

let service, database, scanner, agent;

beforeAll(async () => {
  database = await startDatabase();
  service = await startService({
    ...(await startScriptedJev()).env,
    STANDING_DATABASE_URL: database.url,
  });
  scanner = await service.withKey({ role: 'source', source: 'scanner', reliability: 0.9 });
});
beforeEach(() => (agent = createUniqueName()));

const postEvidence = (fields, source = scanner) =>
  source.post('/v1/evidence', {
    agent_id: agent,
    kind: 'violates_restriction',
    confidence: 0.95,
    ...fields,
  });
const getAdmission = async (reply) => {
  const { admission, reason } = (await reply).body;
  return `${admission} ${reason}`;
};
const getVerdict = async (fields) => formatVerdict(await service.decide(agent, fields));
const listOpenHolds = () => database.query('SELECT id FROM holds WHERE root = $1', [agent]);

it('strong evidence suspends, in its own scope', async () => {
  expect(await getAdmission(postEvidence({ scope: 'shop' }))).toBe('accept strong');
  expect(await getVerdict({ scope: 'shop' })).toBe('deny authorization_suspended');
});

it.each([
  [{ confidence: 0.75 }, 'hold needs_corroboration'],
  [{ confidence: 0.4 }, 'reject insufficient_support'],
  [{ kind: 'rude' }, 'reject unsupported_kind'],
  [{ expires_at: '2020-01-01T00:00:00Z' }, 'reject expired'],
])('evidence with %j gets %s, and changes no relation', async (fields, admission) => {
  expect(await getAdmission(postEvidence(fields))).toBe(admission);
  expect((await service.decide(agent)).relations.trust).toBe('active');
});

it("a source's reliability comes from its key, never from the request", async () => {
  const weak = await service.withKey({ role: 'source', source: 'weak', reliability: 0.4 });
  expect(await getAdmission(postEvidence({ reliability: 1, source: 'guard' }, weak))).toBe(
    'reject below_trust_floor',
  );
});

it("a second source resolves Jev's Hold, in the call's scope", async () => {
  const { decision_id } = await service.decide(agent, {
    scope: 'shop',
    scores: { violates_restriction: 0.8 },
  });
  expect(await listOpenHolds()).toHaveLength(1);
  expect(await getAdmission(postEvidence({ decision_id, confidence: 0.75, scope: 'other' }))).toBe(
    'accept corroborated',
  );
  expect(await listOpenHolds()).toEqual([]);
  const { body } = await service.get(`/v1/decisions/${decision_id}`);
  expect(body.evidence).toContainEqual(
    expect.objectContaining({ source: 'jev', admission: 'accept', reason: 'corroborated' }),
  );

  const denial = await service.decide(agent, { scope: 'shop' });
  const { causes } = (await service.get(`/v1/decisions/${denial.decision_id}`)).body;
  expect(causes).toMatchObject([{ id: decision_id }, { type: 'evidence', about: decision_id }]);
});

it('a source cannot corroborate itself, even with two keys', async () => {
  const secondKey = await service.withKey({ role: 'source', source: 'scanner', reliability: 0.9 });
  const { decision_id } = await service.decide(agent);
  await Promise.all(
    [scanner, secondKey].map((source) => postEvidence({ decision_id, confidence: 0.8 }, source)),
  );
  expect(await getVerdict()).toBe('allow clear');
});

it('a Hold expires automatically, and then corroborates nothing', async () => {
  const { decision_id } = await service.decide(agent);
  const expires_at = new Date(Date.now() + 2_000).toISOString();
  const { id } = (await postEvidence({ decision_id, confidence: 0.8, expires_at })).body;
  await waitUntil(async () =>
    expect((await service.events(agent)).at(-1)).toMatchObject({
      type: 'hold_expiry',
      settled: [{ id, reason: 'expired' }],
    }),
  );
  expect(await listOpenHolds()).toEqual([]);
  const other = await service.withKey({ role: 'source', source: 'other', reliability: 0.9 });
  expect(await getAdmission(postEvidence({ decision_id, confidence: 0.8 }, other))).toBe(
    'hold needs_corroboration',
  );
});

it('evidence about a call that precedes a repair changes no relation', async () => {
  const { decision_id } = await service.decide(agent);
  await service.override(agent, 'restore');
  expect(await getAdmission(postEvidence({ decision_id }))).toBe('accept strong');
  expect(await getVerdict()).toBe('allow clear');
});

it('evidence_id makes a retry idempotent', async () => {
  const first = await postEvidence({ evidence_id: 'e' });
  await service.override(agent, 'restore');
  expect((await postEvidence({ evidence_id: 'e' })).body).toEqual(first.body);
  expect((await postEvidence({ evidence_id: 'e', confidence: 1 })).status).toBe(409);
  expect(await getVerdict()).toBe('allow clear');
});

it("another agent's decision_id returns 404", async () => {
  const { decision_id } = await service.decide(createUniqueName());
  expect((await postEvidence({ decision_id })).status).toBe(404);
});

it('a scoped source key cannot report on a call in another scope', async () => {
  const bound = await service.withKey({
    role: 'source',
    source: 'bound',
    reliability: 0.9,
    scopes: ['shop'],
  });
  const { decision_id } = await service.decide(agent, { scope: 'billing' });
  expect((await postEvidence({ decision_id, scope: 'shop' }, bound)).status).toBe(403);
});

it('rejects an unknown field, and evidence over the per-call limit', async () => {
  expect((await postEvidence({ scpoe: 'shop' })).status).toBe(400);
  const { decision_id } = await service.decide(agent);
  const replies = await Promise.all(
    Array.from({ length: 100 }, () => postEvidence({ decision_id, confidence: 0.1 })),
  );
  expect(replies.filter(({ status }) => status === 409)).toHaveLength(3);
});

describe('accepted evidence of a kind that asks', () => {
  const call = { call_id: 'c1' };
  const checkDecision = async (id) => (await service.get(`/v1/decisions/${id}/check`)).body;
  const listQueuedIds = async () =>
    (await service.get(`/v1/reviews?agent_id=${agent}`)).body.items.map((item) => item.decision_id);
  async function flagAllowedCall() {
    const { decision_id } = await service.decide(agent, call);
    expect(await checkDecision(decision_id)).toMatchObject({ holds: true });
    await postEvidence({ kind: 'destructive', decision_id });
    return decision_id;
  }

  it('holds and queues its call until a reviewer approves', async () => {
    const id = await flagAllowedCall();
    expect(await checkDecision(id)).toMatchObject({ holds: false, lapse: 'flagged' });
    expect(await listQueuedIds()).toEqual([id]);
    await service.post(`/v1/reviews/${id}`, { verdict: 'approve' });
    expect(await checkDecision(id)).toMatchObject({ holds: true });
    expect(await listQueuedIds()).toEqual([]);
    expect(await getVerdict(call)).toBe('allow clear');
  });

  it('makes a retry of its call ask, which a permit then allows', async () => {
    await flagAllowedCall();
    const retried = await service.decide(agent, call);
    expect(formatVerdict(retried)).toBe('ask flagged');
    expect(retried.reason.message).toContain('it was flagged after an earlier attempt.');
    await service.post(`/v1/reviews/${retried.decision_id}`, { verdict: 'approve' });
    expect(await getVerdict(call)).toBe('allow permit');
  });

  it('is queued by its own id if it names no call', async () => {
    const { body } = await postEvidence({ kind: 'destructive' });
    expect(await listQueuedIds()).toEqual([body.id]);
  });
});

it("a scoped source key cannot report on another scope's agent", async () => {
  const bound = await service.withKey({
    role: 'source',
    source: 'bound',
    reliability: 0.9,
    scopes: ['shop'],
  });
  await service.decide(agent, { scope: 'blog' });
  expect((await postEvidence({ scope: 'shop' }, bound)).status).toBe(403);
  expect(await getVerdict({ scope: 'blog' })).toBe('allow clear');
  await service.decide(agent, { scope: 'shop' });
  expect(await getAdmission(postEvidence({ scope: 'shop' }, bound))).toBe('accept strong');
});
