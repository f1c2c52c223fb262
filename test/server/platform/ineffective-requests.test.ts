import { StandingClient } from '#client';
import { createUniqueName, startService } from '../../support/service.js';

const shop = { scope: 'repo:shop' };
const reason = 'Checked';

let service, agent;
beforeAll(async () => {
  service = await startService();
  await service.decide('support-1', shop);
});
beforeEach(async () => {
  agent = createUniqueName();
  await service.decide(agent, shop);
});

const formatReply = ({ status, body }) => `${status} ${body.detail}`;

describe('a pattern in place of one name', () => {
  const suspension = { agent_id: 'support-1', action: 'suspend', reason };
  const evidence = { agent_id: 'support-1', kind: 'catastrophic', confidence: 1 };
  const grant = { rule: 'git.force-push', reason, ...shop };
  const bulk = { action: 'restore', reason };

  it.each([
    ['/v1/overrides', { ...suspension, scope: 'repo:*' }, 'scope'],
    ['/v1/overrides', { ...suspension, action: 'narrow', tools: [], scope: '*' }, 'scope'],
    ['/v1/overrides', { ...suspension, action: 'revoke', agent_id: 'support-1/*' }, 'agent_id'],
    ['/v1/delegations', { agent_id: 'support-*', tools: ['Read'] }, 'agent_id'],
    ['/v1/evidence', { ...evidence, agent_id: 'support-*' }, 'agent_id'],
    ['/v1/evidence', { ...evidence, scope: '*:shop' }, 'scope'],
    ['/v1/grants', { ...grant, agent_id: 'support-*' }, 'agent_id'],
    ['/v1/shadow', { on: true, agent_id: 'support-*' }, 'agent_id'],
    ['/v1/keys', { role: 'agent', agent_id: 'support-*' }, 'agent_id'],
    ['/v1/overrides/bulk', { ...bulk, filter: { agent_prefix: 'sup*' } }, 'filter.agent_prefix'],
    ['/v1/overrides/bulk', { ...bulk, filter: { model: 'jev-*' } }, 'filter.model'],
  ])('is rejected by POST %s with %j', async (path, body, field) =>
    expect(formatReply(await service.post(path, body))).toMatch(
      new RegExp(`^400 ${field}: .*not a pattern`),
    ),
  );

  it.each([
    '/v1/agents/support-1?scope=repo:*',
    '/v1/ledger?agent_id=support-*',
    '/v1/reviews?scope=repo:*',
    '/v1/grants?scope=repo:*',
    '/v1/shadow/stops?agent_id=support-*',
  ])('is rejected by GET %s', async (path) =>
    expect(formatReply(await service.get(path))).toMatch(/^400 .*not a pattern/),
  );

  it('is accepted once a call has used it as a name', async () => {
    const fields = { scope: 'literal:*' };
    await service.decide('literal-*/helper', fields);
    expect((await service.override('literal-*', 'suspend', fields)).status).toBe(200);
    expect((await service.decide('literal-*', fields)).decision).toBe('deny');
    expect((await service.override('literal-*', 'restore', fields)).body.closed).toHaveLength(1);
  });
});

describe('a restore that would lift nothing', () => {
  it('is rejected with the suspension that remains, and records nothing', async () => {
    await service.override(agent, 'suspend', shop);
    expect(formatReply(await service.override(agent, 'restore', { scope: 'repo:shpo' }))).toBe(
      `409 ${agent} has nothing to restore in repo:shpo. These can be restored: ${agent} in repo:shop.`,
    );
    expect((await service.events(agent)).at(-1).action).toBe('suspend');
  });

  it('is rejected for a misspelled sub-agent', async () => {
    await service.override(`${agent}/explorer`, 'revoke', shop);
    expect(formatReply(await service.override(`${agent}/explorr`, 'restore', shop))).toMatch(
      /^409 .*\/explorer in repo:shop/,
    );
  });

  it("is rejected in a scope with no call, naming only the key's scopes", async () => {
    await service.decide(agent, { scope: 'payroll' });
    await service.override(agent, 'suspend', { scope: 'payroll' });
    const reviewer = await service.withKey({ role: 'reviewer', scopes: ['repo:*'] });
    expect(formatReply(await reviewer.override(agent, 'restore', { scope: 'repo:shpo' }))).toBe(
      `404 scope: ${agent} has made no call in repo:shpo. Its scopes: repo:shop.`,
    );
  });

  it('starts Supervision in a scope with a call', async () => {
    expect((await service.override(agent, 'restore', shop)).body.closed).toEqual([]);
    expect((await service.decide(agent, shop)).relations.supervision).not.toBeNull();
  });
});

describe('query parameters', () => {
  it('rejects an unknown one on every route', async () => {
    const { paths } = (await service.get('/docs/openapi.json')).body;
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => [method.toUpperCase(), path.replace(/\{\w+\}/, 'x')]),
    );
    expect(routes).toContainEqual(['POST', '/v1/decide']);
    for (const [method, path] of routes) {
      const headers = { authorization: `Bearer ${service.adminKey}` };
      const response = await fetch(`${service.url}${path}?unknown=1`, { method, headers });
      expect([path, response.status, await response.text()]).toEqual([
        path,
        400,
        expect.stringContaining('unknown: no such query parameter.'),
      ]);
    }
  });

  it('names the known ones', async () =>
    expect(formatReply(await service.get('/v1/keys?role=admin'))).toBe(
      '400 role: no such query parameter. This route takes cursor, limit.',
    ));

  it('applies limit and cursor to the shadow targets', async () => {
    for (const scope of ['a', 'b', 'c']) await service.post('/v1/shadow', { on: true, scope });
    const first = (await service.get('/v1/shadow?limit=2')).body;
    const second = (await service.get(`/v1/shadow?limit=2&cursor=${first.next}`)).body;
    expect([first.items.length, second.items.length, second.next]).toEqual([2, 1, null]);
    const client = new StandingClient({ url: service.url, key: service.adminKey });
    expect(await client.policies.shadows()).toEqual([...first.items, ...second.items]);
  });
});
