import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../../support/service.js';

const file = join(__dirname, 'deploy-check.yaml');
let database, jev, laya, service, replica;

beforeAll(async () => {
  const scripted = await startScriptedJev();
  [jev, database] = [scripted.jev, await startDatabase()];
  const env = {
    ...scripted.env,
    STANDING_DATABASE_URL: database.url,
    STANDING_ADMIN_KEY: createUniqueName('admin-key-for-tasks'),
  };
  laya = (await startScriptedJev()).jev;
  service = await startService({ ...env, STANDING_LAYA_URL: laya.url, LAYA_API_KEY: laya.apiKey });
  replica = await startService(env);
  const added = await service.cli('tasks', 'add', file);
  if (added.code !== 0) throw new Error(added.stderr);
}, 120_000);
beforeEach(() => jev.reset());

const scoreAll = (score) =>
  jev.score(({ questions }) => Object.fromEntries(Object.keys(questions).map((id) => [id, score])));
const postTask = (fields, caller = replica) =>
  caller.post('/v1/decide', {
    task: 'deploy-check',
    kind: 'bool',
    input: createUniqueName(),
    ...fields,
  });
const decideCommand = async (input, fields) =>
  (await postTask({ task: 'shell-guard', input, ...fields })).body;

it('uses a policy registered on another replica, and sends its question to Jev', async () => {
  scoreAll(0.07);
  expect((await postTask()).body).toMatchObject({
    task: 'deploy-check',
    provider: 'jev',
    value: false,
    raw_score: 0.07,
    confidence: 0.93,
    action: 'allow',
    reason: 'rule_match:1',
  });
  expect(jev.requests[0].text).toContain('take the site down');
  expect((await replica.cli('tasks', 'list')).stdout).toMatch(
    /deploy-check +1 +bool +2 +ask +ci, trusted/,
  );
});

describe('Laya', () => {
  const registerLocalTask = async (task) => {
    const policy = { task, require_local: true, default_action: 'keep' };
    expect((await service.post('/v1/tasks/register', { policy })).status).toBe(200);
  };
  beforeAll(() => Promise.all(['private-check', 'context-prune'].map(registerLocalTask)));
  beforeEach(() => {
    laya.reset();
    laya.laya = 'default';
  });
  const localRequests = [{ provider: 'laya' }, { task: 'private-check' }];

  it.each(localRequests)('answers %j, and Jev gets nothing', async (fields) => {
    const { body } = await postTask(fields, service);
    expect(body).toMatchObject({ provider: 'laya', checkpoint_or_model: 'laya-rl-agent' });
    expect([laya.requests.length, jev.requests.length]).toEqual([1, 0]);
  });

  it.each(localRequests)(
    'is not replaced by Jev for %j if it is not configured',
    async (fields) => {
      const { body } = await postTask(fields);
      expect(body).toMatchObject({ action: 'ask', reason: 'provider_error: laya_not_configured' });
      expect(jev.requests).toHaveLength(0);
    },
  );

  it('rejects provider jev for a task with require_local', async () => {
    expect(await postTask({ task: 'private-check', provider: 'jev' }, service)).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining('require_local') },
    });
  });

  it('prunes a long turn in chunks that fit its window', async () => {
    const turns = [{ role: 'assistant', content: 'A long reply. '.repeat(300) }];
    const { body } = await service.post('/v1/prune', { turns, goal: 'Fix the login test' });
    expect(body).toMatchObject({ failure: null, pruned_turns: [{ reason: 'scored' }] });
    expect(jev.requests).toHaveLength(0);
  });
});

it("lists the TypeSafe models from OpenRouter's shape of /v1/models", async () => {
  const model = { name: 'A display name', description: 'A mock', created: 1_789_603_200 };
  jev.modelList = { data: ['typesafe/jev-1.13', 'other/chat'].map((id) => ({ id, ...model })) };
  expect((await service.get('/v1/models')).body).toEqual({
    models: [{ name: 'typesafe/jev-1.13', description: 'A mock', release_date: '2026-09-17' }],
  });
  expect((await service.get('/readyz')).body).toMatchObject({ ready: true });
});

it('routes by a choice', async () => {
  scoreAll('billing');
  const { body } = await postTask({
    task: 'semantic-route',
    kind: 'choice',
    choices: ['sales', 'billing'],
  });
  expect(body).toMatchObject({ value: 'billing', action: 'allow' });
});

it('returns ask on a Jev failure regardless of overrides, and for a task with no policy', async () => {
  jev.fail('out_of_range');
  expect(await postTask({ client_id: 'trusted' })).toMatchObject({
    status: 200,
    body: { action: 'ask', value: null, reason: 'provider_error: invalid_answer' },
  });
  expect((await postTask({ task: 'other' })).body).toMatchObject({
    action: 'ask',
    reason: 'unrouted_task',
  });
});

it.each([
  [{ agent_id: 'a', tool: 'Bash' }, "a tool call's fields (agent_id, tool) with a task's (kind)"],
  [{ kind: undefined }, 'kind: is required'],
  [{ kind: 'score' }, 'kind: deploy-check is of the kind bool'],
  [{ choices: ['a', 'b'] }, 'choices:'],
  [{ provider: 'other' }, 'provider: expected auto, jev or laya'],
])('rejects %j', async (fields, detail) => {
  expect(await postTask(fields)).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining(detail) },
  });
});

it('still decides a tool call, and shows both bodies in OpenAPI', async () => {
  expect((await service.decide('a', { tool: 'Bash', input: { command: 'ls' } })).decision).toBe(
    'allow',
  );
  const { post } = (await service.get('/docs/openapi.json')).body.paths['/v1/decide'];
  const { anyOf } = post.requestBody.content['application/json'].schema;
  expect(anyOf.map(({ required }) => required)).toEqual([
    ['agent_id', 'session_id', 'tool'],
    ['task', 'kind', 'input'],
  ]);
});

it('binds an agent key to its own override', async () => {
  const ci = await service.withKey({ role: 'agent', agent_id: 'ci' });
  for (const client_id of [undefined, 'default', 'ci/job']) {
    expect((await postTask({ client_id }, ci)).body.reason).toBe('client_default:ci');
  }
  expect((await postTask({ client_id: 'trusted' }, ci)).status).toBe(403);
});

it('rejects registration by a non-admin, and a policy that allows on failure', async () => {
  const policy = readFileSync(file, 'utf8');
  for (const role of ['gateway', 'reviewer']) {
    const caller = await service.withKey({ role });
    expect((await caller.post('/v1/tasks/register', { policy })).status).toBe(403);
  }
  const response = await service.post('/v1/tasks/register', {
    policy: `${policy}on_provider_error: allow`,
  });
  expect(response).toMatchObject({
    status: 400,
    body: { detail: expect.stringContaining('policy:14:') },
  });
});

it('returns the same answer for an idempotency key until the policy changes', async () => {
  const registerTask = (default_action) =>
    service.post('/v1/tasks/register', { policy: { task: 'retry', default_action } });
  const request = { task: 'retry', input: 'one', idempotency_key: 'k' };
  await registerTask('allow');
  const first = await postTask(request);
  expect(first.body.action).toBe('allow');
  expect((await postTask(request, service)).body).toEqual(first.body);
  expect((await postTask({ ...request, input: 'two' })).status).toBe(409);
  await registerTask('deny');
  expect((await postTask(request)).body.action).toBe('deny');
});

it('traces every tier of shell-guard, and sends Jev only commands of class unknown', async () => {
  jev.score(() => ({ exposes_secrets: 0.9 }));
  const token = `ghp_${'a1B2'.repeat(9)}`;
  for (const [command, action, provider] of [
    ['npm test > /dev/null', 'allow', 'guard'],
    ['git push --force', 'ask', 'guard'],
    ['ls\nrm -rf /', 'deny', 'guard'],
    [`frobnicate ${token}`, 'deny', 'jev'],
  ]) {
    const reply = await decideCommand(command);
    expect(reply).toMatchObject({ action, provider });
    const { body } = await service.get(`/v1/traces/${reply.trace_id}`);
    expect(body).toMatchObject({ task: 'shell-guard', action, provider });
    expect(JSON.stringify(body)).not.toContain(token);
  }
  expect(jev.requests.map(({ body }) => body.state.command)).toEqual(['frobnicate [REDACTED]']);
});

it('calls Jev on every self-test', async () => {
  const runSelfTest = async () => (await service.post('/v1/diagnostics/self-test', {})).body;
  jev.fail({ delayMs: 150 });
  const good = await runSelfTest();
  expect(good).toMatchObject({ all_passed: true, overall_status: 'OPERATIONAL' });
  expect(good.checks.find(({ name }) => name === 'upstream').latency_ms).toBeGreaterThan(140);
  jev.fail('unauthorized');
  const bad = await runSelfTest();
  expect(bad.overall_status).toBe('DEGRADED');
  expect(bad.checks.map(({ status }) => status)).toEqual(['PASS', 'FAIL', 'PASS', 'PASS']);
});

it("redacts secrets in a policy's question", async () => {
  const policy = { task: 'leaky', question: 'Does it run frobnicate --password hunter2x9' };
  await service.post('/v1/tasks/register', { policy });
  expect((await service.get('/v1/tasks')).body.tasks.leaky.question).toBe(
    'Does it run frobnicate --password [REDACTED]',
  );
});

it('never allows a choice that was not offered', async () => {
  const { body } = await postTask({
    task: 'semantic-route',
    kind: 'choice',
    choices: ['\ud800', 'b'],
  });
  expect(body).toMatchObject({ action: 'ask', value: null });
});

it("applies the active policy's guard settings", async () => {
  const source = `extends: balanced
name: own
jev: { off_in_scopes: ['*'] }
guard:
  rules: [{ id: no-launch, program: launch, class: catastrophic, advice: Do not. }]`;
  writeFileSync(join(service.home, 'own.yaml'), source);
  expect((await service.cli('policy', 'switch', join(service.home, 'own.yaml'))).stderr).toBe('');
  // The proxy has not loaded the new policy before this request.
  const questions = { q: { type: 'noul', instructions: 'Is it?' } };
  expect((await replica.post('/v1/systemone', { state: 'x', questions })).status).toBe(403);
  expect(await decideCommand('launch')).toMatchObject({
    action: 'deny',
    reason: 'guard:no-launch',
  });
  expect(await decideCommand('frobnicate')).toMatchObject({ action: 'ask' });
  expect(jev.requests).toEqual([]);
});
