import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { StandingClient } from '#client';
import { openConsole } from '../console/browser.js';
import { createSession } from '../libs/integrations/hooks/support.js';
import {
  createTempDirectory,
  projectRoot,
  registerCleanup,
  spawnProcess,
  standingBin,
  waitUntil,
} from '../support/processes.js';
import { createUniqueName, startScriptedJev, startService } from '../support/service.js';

const id = JSON.rawJSON('1234567890123456789');
const adjacentId = JSON.rawJSON('1234567890123456790');
const input = { id, amount: JSON.rawJSON('0.1000000000000000055') };
const inputJson = JSON.stringify(input);
const scores = { destructive: 0.9 };

let service, scripted, agent;
beforeAll(async () => {
  scripted = await startScriptedJev();
  service = await startService(scripted.env);
});
beforeEach(() => {
  scripted.reset();
  agent = createUniqueName();
});

async function readResponseText(path, body) {
  const response = await fetch(service.url + path, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${service.adminKey}` },
    body: JSON.stringify(body),
  });
  return response.text();
}
const readEventsText = (agentId) => readResponseText(`/v1/agents/${agentId}/events`);

it('stores exact numbers, and shows them to Jev and in the CLI and the console', async () => {
  const call = { task: 'Refund the order', input: { ...input, scores } };
  const { decision_id } = await service.decide(agent, call);
  const fields = inputJson.slice(1, -1);
  expect(scripted.jev.requests[0].text).toContain(fields);
  expect(await readEventsText(agent)).toContain(fields);
  expect(await readResponseText(`/v1/reviews/${decision_id}`)).toContain(fields);
  expect((await service.cli('explain', decision_id)).stdout).toContain(id.rawJSON);
  expect((await service.cli('explain', decision_id, '--json')).stdout).toContain(
    `"id": ${id.rawJSON}`,
  );
  const page = await openConsole(service, { path: `/decisions/${decision_id}` });
  await page.getByText(id.rawJSON, { exact: true }).first().waitFor();
});

it('applies a permit only to the approved number', async () => {
  const decideId = (value) => service.decide(agent, { input: { id: value, scores } });
  const { decision_id } = await decideId(id);
  await service.post(`/v1/reviews/${decision_id}`, { verdict: 'approve' });
  for (const other of [adjacentId, Number(id.rawJSON), id.rawJSON, { ...id }])
    expect((await decideId(other)).decision).not.toBe('allow');
  expect((await decideId(id)).decision).toBe('allow');
});

it('rejects a repeated call_id with an adjacent number', async () => {
  const postId = (value) => service.call(agent, { call_id: 'c', input: { id: value } });
  expect((await postId(id)).status).toBe(200);
  expect((await postId(id)).status).toBe(200);
  expect((await postId(adjacentId)).status).toBe(409);
});

it('keeps numbers exact on the worker thread, and redacts a numeric password', async () => {
  const text = 'word '.repeat(20_000);
  await service.decide(agent, { input: { id, password: adjacentId, text } });
  expect(await readEventsText(agent)).toContain(`"id":${id.rawJSON},"password":"`);
  expect(await readEventsText(agent)).not.toContain(adjacentId.rawJSON);
});

it('accepts a probability with 17 digits, and rejects a large number as input', async () => {
  const confidence = JSON.rawJSON('0.10000000000000001');
  const evidence = { agent_id: agent, kind: 'destructive', confidence };
  expect((await service.post('/v1/evidence', evidence)).status).toBe(200);
  expect((await service.call(agent, { input: id })).body.detail).toBe('input: must be an object');
});

it('keeps numbers exact through AuthZEN', async () => {
  await service.post('/access/v1/evaluation', {
    subject: { type: 'agent', id: agent },
    action: { name: 'refund', properties: input },
    resource: { type: 'scope', id: 'default' },
  });
  expect(await readEventsText(agent)).toContain(inputJson);
});

it.each(['claude', 'copilot'])('keeps numbers exact through the hook of %s', async (client) => {
  const session = createSession(client, { STANDING_HOME: service.home });
  await session.sendEvent('call', { tool: 'mcp__shop__refund', input, id: 'call-1' });
  expect(await readEventsText(session.agent)).toContain(inputJson);
});

it('passes exact numbers to a governed tool, and returns them from the client', async () => {
  const client = new StandingClient({ url: service.url, key: service.adminKey });
  const refund = client.govern(JSON.stringify, { agent_id: agent, session_id: 's', tool: 'pay' });
  expect(await refund(input)).toBe(inputJson);
  expect(JSON.stringify(await client.events(agent))).toContain(inputJson);
});

it('forwards exact numbers through the proxy, and caches adjacent ones separately', async () => {
  scripted.jev.reset();
  const questions = { paid: { type: 'noul', instructions: 'Is it paid?' } };
  for (const state of [{ id }, { id: adjacentId }]) {
    const { body } = await service.post('/v1/systemone', { state, questions });
    expect(scripted.jev.requests.at(-1).text).toContain(JSON.stringify(state));
    expect(await readResponseText(`/v1/traces/${body.trace_id}`)).toContain(JSON.stringify(state));
  }
});

it("matches a task rule's context by the exact number", async () => {
  scripted.jev.reset();
  const policy = `{ task: refund, kind: bool, question: Refund it, default_action: ask,
    rules: [{ when: { context: { id: ${id.rawJSON} } }, then: deny }] }`;
  await service.post('/v1/tasks/register', { policy });
  const decideAction = async (context) =>
    (await service.post('/v1/decide', { task: 'refund', kind: 'bool', input: 'x', context })).body
      .action;
  expect(await decideAction({ id })).toBe('deny');
  expect(await decideAction({ id: adjacentId })).toBe('ask');
});

describe('MCP', () => {
  const upstream = join(projectRoot, 'test/cli/mcp/numbers-upstream.js');

  /** Returns a function that gives each response as text, which the SDK's client would round. */
  async function connectStdio(args) {
    const child = spawn(process.execPath, [standingBin, ...args], {
      cwd: createTempDirectory(),
      env: { HOME: createTempDirectory(), STANDING_HOME: service.home, STANDING_AGENT_ID: agent },
      stdio: ['pipe', 'pipe', 'inherit'],
    });
    registerCleanup(() => child.kill());
    const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    let requestId = 0;
    const sendRequest = async (method, params) => {
      child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++requestId, method, params })}\n`);
      return (await lines.next()).value;
    };
    const clientInfo = { name: 'test', version: '1' };
    await sendRequest('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo,
    });
    return sendRequest;
  }

  async function startUpstream(format) {
    if (format === 'stdio') return ['--', process.execPath, upstream];
    const { output } = spawnProcess(process.execPath, [upstream, format]);
    return ['--url', await waitUntil(() => /\S+/.exec(output.stdout)[0])];
  }

  it.each(['stdio', 'json', 'events'])(
    'the gateway forwards exact numbers in both directions, over %s',
    async (format) => {
      const sendRequest = await connectStdio(['gateway', ...(await startUpstream(format))]);
      expect(await sendRequest('tools/list')).toContain('"maximum":9223372036854775807}');
      const response = await sendRequest('tools/call', { name: 'echo', arguments: input });
      expect(response).toContain('"structuredContent":{"id":9223372036854775807}');
      expect(JSON.parse(response).result.content[0].text).toContain(inputJson);
      expect(await readEventsText(agent)).toContain(inputJson);
    },
  );

  it('the decide tool records exact numbers', async () => {
    const sendRequest = await connectStdio(['mcp']);
    await sendRequest('tools/call', { name: 'decide', arguments: { tool: 'refund', input } });
    expect(await readEventsText(agent)).toContain(inputJson);
  });
});
