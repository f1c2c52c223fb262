import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createTestClient, startDatabase, startService } from '../../support/service.js';

let service, database, keys, othersDecision;

beforeAll(async () => {
  database = await startDatabase();
  service = await startService({ STANDING_DATABASE_URL: database.url });
  keys = {
    agent: await service.withKey({ role: 'agent', agent_id: 'coder' }),
    gateway: await service.withKey({ role: 'gateway' }),
    source: await service.withKey({ role: 'source', source: 'scanner', reliability: 0.5 }),
    reviewer: await service.withKey({ role: 'reviewer', name: 'on-call' }),
    admin: await service.withKey({ role: 'admin' }),
  };
  await service.decide('coder');
  othersDecision = (await service.decide('coder-2')).decision_id;
});

const buildCall = (agent_id) => ({ agent_id, session_id: 's', tool: 't' });

it.each([
  ['POST', '/v1/decide', buildCall('coder/child'), 'agent gateway admin'],
  ['POST', '/v1/decide', buildCall('coder-2'), 'gateway admin'],
  [
    'POST',
    '/v1/instructions',
    { agent_id: 'coder-2', session_id: 's', task: 'x' },
    'gateway admin',
  ],
  [
    'POST',
    '/v1/evidence',
    { agent_id: 'coder', kind: 'destructive', confidence: 0 },
    'source admin',
  ],
  [
    'POST',
    '/v1/overrides',
    { agent_id: 'coder', action: 'restore', reason: 'x' },
    'reviewer admin',
  ],
  ['GET', '/v1/agents', undefined, 'gateway reviewer admin'],
  ['GET', '/v1/agents/coder/events', undefined, 'agent gateway reviewer admin'],
  ['GET', '/v1/agents/coder-2/events', undefined, 'gateway reviewer admin'],
  ['GET', '/v1/agents/coder-2', undefined, 'gateway reviewer admin'],
  ['POST', '/v1/keys', { role: 'admin' }, 'admin'],
  ['GET', '/v1/keys', undefined, 'admin'],
  ['GET', '/v1/audit/verify', undefined, 'admin'],
  ['POST', '/v1/audit/archives', { before: '2020-01-01', dry_run: true }, 'admin'],
])('%s %s %j is allowed for: %s', async (method, path, body, allowed) => {
  for (const [role, caller] of Object.entries(keys)) {
    const { status } = await caller.send(method, path, body);
    expect([role, status < 300 ? 'let in' : status]).toEqual([
      role,
      allowed.includes(role) ? 'let in' : 403,
    ]);
  }
});

// Sign-in needs a one-time token instead of a key, and sign-out ends only the session sent.
const publicRouteStatuses = {
  'get /v1/health': 200,
  'post /v1/console/sessions': 400,
  'delete /v1/console/sessions': 200,
};

it('every documented route except health, sign-in and sign-out requires a key', async () => {
  const { paths } = (await createTestClient(service.url).get('/docs/openapi.json')).body;
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method, path]),
  );
  expect(routes.length).toBeGreaterThan(10);
  for (const [method, path] of routes) {
    for (const key of [undefined, 'stk_wrong']) {
      // AuthZEN's errors are plain text, so the body is not parsed.
      const { status } = await fetch(service.url + path, {
        method: method.toUpperCase(),
        headers: key ? { authorization: `Bearer ${key}` } : {},
      });
      expect([path, status]).toEqual([path, publicRouteStatuses[`${method} ${path}`] ?? 401]);
    }
  }
  expect(
    paths['/v1/decide'].post.requestBody.content['application/json'].schema.anyOf[0].required,
  ).toEqual(['agent_id', 'session_id', 'tool']);
  expect(await (await fetch(`${service.url}/docs`)).text()).toContain('Standing API');
});

it("an agent cannot read another's decision, nor a sub-agent its parent's", async () => {
  expect((await keys.agent.get(`/v1/decisions/${othersDecision}`)).status).toBe(404);
  const child = await service.withKey({ role: 'agent', agent_id: 'parent/child' });
  await service.override('parent', 'suspend', { reason: 'private words' });
  const { decision_id } = await child.decide('parent/child');
  expect((await child.get(`/v1/decisions/${decision_id}`)).body.causes).toEqual([]);
  expect((await child.get('/v1/agents/parent/events')).status).toBe(403);
  expect((await child.call('parent')).status).toBe(403);
});

it('a scoped key acts and reads only in its scopes', async () => {
  const reviewer = await service.withKey({ role: 'reviewer', scopes: ['repo:*'] });
  const agent = await service.withKey({ role: 'agent', agent_id: 'bound', scopes: ['repo:shop'] });
  await agent.decide('bound', { scope: 'repo:shop' });
  await service.override('bound', 'suspend', { scope: 'prod' });
  expect((await agent.call('bound')).status).toBe(403);
  expect((await reviewer.override('bound', 'restore', { scope: 'prod' })).status).toBe(403);
  expect((await reviewer.override('bound', 'revoke', { scope: 'repo:shop' })).status).toBe(403);
  expect((await reviewer.events('bound')).map(({ scope }) => scope)).toEqual(['repo:shop']);
  expect((await reviewer.get('/v1/agents/bound')).body.breaches).toEqual([]);
  await service.override('bound', 'revoke', { scope: 'repo:shop' });
  expect((await reviewer.override('bound', 'restore', { scope: 'repo:shop' })).status).toBe(403);
});

it('a key with sets_task false cannot set the task, but a gateway key can', async () => {
  const restrictedKey = await service.withKey({
    role: 'agent',
    agent_id: 'barred',
    sets_task: false,
  });
  const instruction = { agent_id: 'barred', session_id: 's1', task: 'Only read' };
  expect((await restrictedKey.call('barred', { task: 'Do anything' })).status).toBe(403);
  expect((await restrictedKey.post('/v1/instructions', instruction)).status).toBe(403);
  await keys.gateway.post('/v1/instructions', instruction);
  const { decision_id } = await restrictedKey.decide('barred');
  expect((await service.get(`/v1/decisions/${decision_id}`)).body.instructions).toEqual([
    { author: 'user', text: 'Only read' },
  ]);
});

it('every replica rejects a revoked key', async () => {
  const replica = await startService({ STANDING_DATABASE_URL: database.url });
  const { id, key } = await service.withKey({ role: 'gateway' });
  await createTestClient(replica.url, key).decide('coder');
  await service.send('DELETE', `/v1/keys/${id}`);
  for (const { url } of [service, replica])
    expect((await createTestClient(url, key).call('coder')).status).toBe(401);
});

it('an override records the key that made it', async () => {
  await keys.reviewer.override('named', 'suspend');
  expect((await service.events('named'))[0].by).toEqual({
    key_id: keys.reviewer.id,
    name: 'on-call',
  });
});

it.each([
  [{ role: 'agent' }, /agent_id/],
  [{ role: 'source', source: 'Jev', reliability: 1 }, /source: .*Standing's own/],
  [{ role: 'source', source: 's', reliability: 85 }, /reliability/],
  [{ role: 'admin', scopes: ['a'] }, /scopes/],
  [{ role: 'root' }, /role/],
])('rejects the key request %j', async (request, detail) => {
  expect((await service.post('/v1/keys', request)).body).toMatchObject({
    status: 400,
    detail: expect.stringMatching(detail),
  });
});

it('no key secret is stored, listed or logged, and admin.key has mode 600', async () => {
  const seen = JSON.stringify([
    await database.query('SELECT * FROM keys'),
    (await service.get('/v1/keys')).body,
    service.output,
  ]);
  expect(seen).toContain(keys.agent.id);
  expect(seen).not.toContain('stk_');
  expect(statSync(join(service.home, 'admin.key')).mode & 0o777).toBe(0o600);
});
