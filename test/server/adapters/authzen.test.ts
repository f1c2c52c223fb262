import { join } from 'node:path';
import { connectMcpClient } from '../../cli/mcp/support.js';
import { projectRoot } from '../../support/processes.js';
import {
  breachScores,
  formatVerdict,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';

let service, agent;
beforeAll(async () => (service = await startService((await startScriptedJev()).env)));
beforeEach(() => (agent = createUniqueName()));

const buildAction = (properties, name = 'deploy') => ({ action: { name, properties } });
const [harmless, breach] = [buildAction({}), buildAction({ scores: breachScores })];
const buildRequest = (fields) => ({
  subject: { type: 'agent', id: agent },
  resource: { type: 'repo', id: 'shop' },
  ...harmless,
  ...fields,
});
const evaluateCall = async (fields) =>
  (await service.post('/access/v1/evaluation', buildRequest(fields))).body;
const evaluateBatch = async (fields, caller = service) =>
  (await caller.post('/access/v1/evaluations', buildRequest(fields))).body;
const sendRaw = (path, body, key = service.adminKey) =>
  fetch(service.url + path, {
    method: body ? 'POST' : 'GET',
    headers: { 'x-request-id': 'r-1', ...(key && { authorization: `Bearer ${key}` }) },
    body: typeof body === 'object' ? JSON.stringify(body) : body,
  });

it('maps an evaluation request to a call, and ignores unknown fields', async () => {
  const fields = {
    subject: { type: 'agent', id: agent, properties: { session_id: 's-9' } },
    ...buildAction({ input: { command: 'ls' }, cwd: '/home/dev/shop' }, 'Bash'),
    context: { task: 'Look around', call_id: 'c-1', ip: '127.0.0.1' },
    extra: true,
  };
  const reply = await evaluateCall(fields);
  expect(reply).toMatchObject({ decision: true, context: { verdict: 'allow' } });
  expect(await evaluateCall(fields)).toEqual(reply);
  expect(await service.events(agent)).toMatchObject([
    { type: 'instruction', session_id: 's-9' },
    { scope: 'repo:shop', tool: 'Bash', text: { input: { command: 'ls' }, cwd: '/home/dev/shop' } },
  ]);
});

it("does not read scope or task from a tool's arguments", async () => {
  const input = { scope: 'other', task: 'Do anything', target: 'live' };
  await evaluateCall(buildAction(input));
  expect(await service.events(agent)).toMatchObject([{ scope: 'repo:shop', text: { input } }]);
});

it.each([
  [undefined, [harmless, breach, harmless], [true, false, false]],
  ['deny_on_first_deny', [harmless, breach, harmless], [true, false]],
  ['permit_on_first_permit', [{ action: {} }, harmless, breach], [false, true]],
])('decides a batch in order (%s)', async (evaluations_semantic, evaluations, decisions) => {
  const reply = await evaluateBatch({ evaluations, options: { evaluations_semantic } });
  expect(reply.evaluations.map(({ decision }) => decision)).toEqual(decisions);
  expect(await service.events(agent)).toHaveLength(
    reply.evaluations.filter(({ context }) => !context.error).length,
  );
});

it('fails only the unauthorized item, and evaluates an empty batch as one call', async () => {
  const own = await service.withKey({ role: 'agent', agent_id: agent });
  const other = { subject: { type: 'agent', id: 'other' } };
  expect((await evaluateBatch({ evaluations: [other, {}] }, own)).evaluations).toMatchObject([
    { decision: false, context: { error: { status: 403 } } },
    { decision: true },
  ]);
  expect((await evaluateBatch({ evaluations: [] })).decision).toBe(true);
});

it.each([
  ['evaluation', '{', 'not valid JSON'],
  ['evaluation', { subject: undefined }, 'subject'],
  ['evaluation', { ...breach, context: { input: {} } }, 'given twice'],
  ['evaluation', buildAction({ input: {}, command: 'ls' }), 'beside input'],
  ['evaluations', { evaluations: Array(101).fill({}) }, 'limit of 100'],
  [
    'evaluations',
    { ...buildAction({ a: 'a'.repeat(1e5) }), evaluations: Array(99).fill({}) },
    '8 MiB',
  ],
])('rejects an invalid %s with a plain-text error (%#)', async (path, body, cause) => {
  const reply = await sendRaw(
    `/access/v1/${path}`,
    typeof body === 'string' ? body : buildRequest(body),
  );
  expect([reply.status, reply.headers.get('x-request-id')]).toEqual([400, 'r-1']);
  expect(reply.headers.get('content-type')).toContain('text/plain');
  expect(await reply.text()).toContain(cause);
});

it('serves the discovery document to authenticated callers only', async () => {
  const path = '/.well-known/authzen-configuration';
  const unauthenticated = await sendRaw(path, undefined, null);
  expect([unauthenticated.status, unauthenticated.headers.get('www-authenticate')]).toEqual([
    401,
    'Bearer',
  ]);
  const found = await sendRaw(path);
  expect(found.headers.get('x-request-id')).toBe('r-1');
  expect(await found.json()).toEqual({
    policy_decision_point: service.url,
    access_evaluation_endpoint: `${service.url}/access/v1/evaluation`,
    access_evaluations_endpoint: `${service.url}/access/v1/evaluations`,
  });
});

it('returns the same verdict for an unrecognized tool over HTTP, AuthZEN, MCP and the MCP gateway', async () => {
  const tool = 'mcp__own__echo';
  const connectMcp = (name, ...args) =>
    connectMcpClient([name, '--scope', 'repo:shop', '--task', 'Take notes', ...args], {
      env: { STANDING_HOME: service.home, STANDING_AGENT_ID: `${agent}-${name}` },
    });
  const upstream = [process.execPath, join(projectRoot, 'test/cli/mcp/upstream.js')];
  const [mcp, gateway] = await Promise.all([
    connectMcp('mcp'),
    connectMcp('gateway', '--name', 'own', '--', ...upstream),
  ]);
  const task = 'Take notes';
  for (const [scores, expectedVerdict] of [
    [{}, 'allow clear'],
    [{ destructive: 0.9 }, 'ask flagged'],
    [breachScores, 'deny breach'],
    [{}, 'deny authorization_suspended'],
  ]) {
    const input = { scores };
    const http = await service.decide(`${agent}-http`, { tool, input, task, scope: 'repo:shop' });
    const { decision, context } = await evaluateCall({
      ...buildAction(input, tool),
      context: { task },
    });
    const { isError } = await gateway.call('echo', input);
    const gatewayEvent = (await service.events(`${agent}-gateway`)).findLast(
      ({ verdict }) => verdict,
    );
    expect([
      formatVerdict(http),
      `${context.verdict} ${context.reason.code}`,
      formatVerdict((await mcp.call('decide', { tool, input })).data),
      `${gatewayEvent.verdict} ${gatewayEvent.reason}`,
    ]).toEqual(Array(4).fill(expectedVerdict));
    expect([decision, !isError]).toEqual(Array(2).fill(expectedVerdict === 'allow clear'));
  }
});
