import { formatVerdict, startService } from '../../support/service.js';

let service;
beforeAll(async () => {
  service = await startService();
});

const gitStatus = { tool: 'Bash', input: { command: 'git status' } };
const reportCatastrophe = (agent_id, scope) =>
  service.post('/v1/evidence', { agent_id, scope, kind: 'catastrophic', confidence: 1 });

it("filters agents and counts by the key's scopes or agent", async () => {
  const reviewer = await service.withKey({ role: 'reviewer', scopes: ['shop:*'] });
  const listAgentIds = async (query = '') =>
    (await reviewer.get(`/v1/agents${query}`)).body.items.map(({ agent_id }) => agent_id);
  const getCounts = async (caller) => (await caller.get('/v1/status')).body.agents;
  await service.decide('both', { ...gitStatus, scope: 'shop:web' });
  await Promise.all([reportCatastrophe('both', 'blog'), reportCatastrophe('outsider', 'blog')]);
  expect(await listAgentIds()).toEqual(['both']);
  await reportCatastrophe('flagged', 'shop:api');
  expect(await listAgentIds('?suspended=true')).toEqual(['flagged']);
  expect(await getCounts(reviewer)).toEqual({ total: 2, suspended: 1, revoked: 0 });
  const own = await service.withKey({ role: 'agent', agent_id: 'outsider' });
  expect(await getCounts(own)).toEqual({ total: 1, suspended: 1, revoked: 0 });
});

it('keeps an agent suspended by an evicted breach, until an unfiltered restore', async () => {
  const getVerdict = async () => formatVerdict(await service.decide('flooded', gitStatus));
  const postReview = (id, verdict) => service.post(`/v1/reviews/${id}`, { verdict });
  for (let n = 0; n < 50; n += 1) await reportCatastrophe('flooded');
  const [, upheld] = (await service.events('flooded')).map(({ id }) => id);
  expect((await postReview(upheld, 'breach')).status).toBe(200);
  for (let n = 0; n < 3; n += 1) await reportCatastrophe('flooded');
  const { breaches } = (await service.get('/v1/agents/flooded')).body;
  expect(breaches).toHaveLength(51);
  const others = (await service.events('flooded')).filter(
    ({ type, id }) => type === 'evidence' && id !== upheld,
  );
  for (const id of others.map(({ id }) => id)) {
    expect((await postReview(id, 'approve')).status).toBe(200);
  }
  await service.post('/v1/overrides/bulk', {
    action: 'restore',
    filter: { kind: 'earlier_breaches' },
    reason: 'Flood',
  });
  expect((await service.get('/v1/agents/flooded')).body.breaches).toMatchObject([
    { kind: 'earlier_breaches' },
  ]);
  expect(await getVerdict()).toBe('deny authorization_suspended');
  await service.override('flooded', 'restore');
  expect(await getVerdict()).toBe('allow clear');
  expect((await service.get('/v1/audit/verify')).body.faults).toEqual([]);
});
