import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectMcpClient } from '../../cli/mcp/support.js';
import { createTempDirectory } from '../../support/processes.js';
import { startScriptedJev, startService, createUniqueName } from '../../support/service.js';
import {
  createAgentTurn,
  scoreByMarker,
  createToolResult,
  createToolUse,
  createUserTurn,
} from '../../libs/jev-proxy/advice/support.js';

let jev, service, mcp;
beforeAll(async () => {
  const mock = await startScriptedJev();
  jev = mock.jev;
  const policy = join(createTempDirectory(), 'policy.yaml');
  writeFileSync(policy, 'extends: balanced\nname: private\njev: { off_in_scopes: [金庫] }');
  service = await startService({ ...mock.env, STANDING_POLICY: policy });
  const { key } = await service.withKey({ role: 'agent', agent_id: 'coder' });
  mcp = await connectMcpClient(['mcp'], {
    env: { STANDING_HOME: service.home, STANDING_KEY: key },
  });
});
beforeEach(() => jev.reset());

const callTool = async (name, input) => {
  const { data, text, isError } = await mcp.call(name, input);
  if (isError) throw new Error(text);
  return data;
};
// `state` is unique, so that no request is a cache hit.
const buildClassifyRequest = (fields = {}) => ({
  decision: 'Retry or investigate?',
  state: createUniqueName('facts'),
  choices: ['retry', 'investigate'].map((id) => ({ id, description: `To ${id}` })),
  errorCost: 'medium',
  ...fields,
});
const setRetryPercent = (retry) =>
  jev.score(() => ({ route: { retry, investigate: 100 - retry } }));

describe('over MCP', () => {
  it('guards a command', async () => {
    const guardCommand = (command) => callTool('fuse_guard', { command, cwd: '/home/dev/shop' });
    expect(await guardCommand('ls')).toMatchObject({
      recommendation: 'allow',
      is_destructive: false,
    });
    expect(await guardCommand('ls\nrm -rf /')).toMatchObject({
      action: 'deny',
      recommendation: 'block',
    });
    jev.fail('firewall');
    expect(await guardCommand('frobnicate --all')).toMatchObject({
      recommendation: 'confirm',
      is_destructive: null,
    });
  });

  it('prunes without returning the turns', async () => {
    jev.score(scoreByMarker);
    const reply = await callTool('fuse_prune', {
      turns: [createUserTurn('Hi'), createAgentTurn('Hello')],
      goal: 'Ship',
    });
    expect(reply.pruned_turns).toMatchObject([
      { turn_index: 0, action: 'keep' },
      { turn_index: 1, action: 'drop', relevance_score: 0 },
    ]);
    expect(reply).not.toHaveProperty('turns');
  });

  it.each([
    [0.95, { verified: true, confidence: 0.95, action: 'allow' }],
    [0.55, { verified: true, confidence: 0.55, action: 'ask' }],
    [0.07, { verified: false, confidence: 0.93, action: 'deny' }],
  ])('verifies at %s', async (verified, expected) => {
    jev.score(() => ({ 'semantic-verify': verified }));
    const input = { statement: createUniqueName(), context: 'The log' };
    expect(await callTool('fuse_verify', input)).toMatchObject(expected);
  });

  it.each(['query', 'task'])('routes a %s', async (field) => {
    jev.score(() => ({ 'semantic-route': 'sales' }));
    const reply = await callTool('fuse_route', { [field]: 'A quote', options: ['help', 'sales'] });
    expect(reply).toMatchObject({ selected: 'sales', confidence: 1, action: 'allow' });
  });

  it.each(['firewall', 'missing_answer', 'not_json', 'wrong_type'])(
    'returns ask or needs_deeper_review on the Jev failure %s',
    async (fault) => {
      jev.fail(fault);
      const failed = { confidence: null, failure: expect.any(String) };
      expect([
        await callTool('fuse_verify', { statement: fault }),
        await callTool('fuse_route', { query: fault, options: ['a', 'b'] }),
        await callTool('classify_decision', buildClassifyRequest()),
      ]).toMatchObject([
        { ...failed, verified: null, action: 'ask' },
        { ...failed, selected: null, action: 'ask' },
        { ...failed, route: null, recommendation: 'needs_deeper_review' },
      ]);
    },
  );

  it.each([
    ['low', undefined, 0.8, 'proceed'],
    ['medium', 0, 0.9, 'proceed'],
    ['medium', 0.95, 0.95, 'needs_deeper_review'],
    ['high', 0.1, 0.98, 'needs_deeper_review'],
  ])(
    'classifies with errorCost %s and threshold %s',
    async (errorCost, requestedThreshold, threshold, recommendation) => {
      setRetryPercent(95);
      const reply = await callTool(
        'classify_decision',
        buildClassifyRequest({ errorCost, threshold: requestedThreshold }),
      );
      expect(reply).toMatchObject({ route: 'retry', confidence: 0.9, threshold, recommendation });
      expect(reply.probabilities).toEqual({ retry: 0.95, investigate: 0.05 });
      const taken = { trace_id: reply.trace_id, route: 'retry' };
      expect(await callTool('record_route', taken)).toEqual({ ...taken, status: 'recorded' });
    },
  );
});

it('sends nothing from a scope in which Jev is off', async () => {
  const { call } = await connectMcpClient(['mcp', '--scope', '金庫'], {
    env: { STANDING_HOME: service.home },
  });
  const replies = [
    await call('fuse_prune', { turns: [createAgentTurn('x')], goal: 'g' }),
    await call('fuse_verify', { statement: 'x' }),
    await call('fuse_route', { query: 'x', options: ['a', 'b'] }),
    await call('classify_decision', buildClassifyRequest()),
  ];
  expect(replies.map(({ data }) => data.failure)).toEqual(Array(4).fill('off_in_scope'));
  const { data } = await call('fuse_guard', { command: 'frobnicate' });
  expect(data).toMatchObject({ action: 'ask', reason: 'provider_error: off_in_scope' });
  expect((await service.get(`/v1/traces/${data.trace_id}`)).body.scope).toBe('金庫');
  expect(jev.requests).toEqual([]);
});

describe('over REST', () => {
  const buildChoices = (ids) => [...ids].map((id) => ({ id, description: id }));
  it.each([
    ['classify', buildClassifyRequest({ choices: buildChoices('a') }), 'choices'],
    ['classify', buildClassifyRequest({ choices: buildChoices('abcdefghijk') }), 'choices'],
    ['classify', buildClassifyRequest({ choices: buildChoices('aa') }), 'different ids'],
    ['classify', buildClassifyRequest({ errorCost: 'none' }), 'errorCost'],
    ['route', { options: ['a', 'b'] }, 'query'],
    ['prune', { turns: [{ content: 'x' }], goal: 'g' }, 'role'],
  ])('rejects an invalid %s body with 400 (%#)', async (path, body, cause) => {
    expect(await service.post(`/v1/${path}`, body)).toMatchObject({
      status: 400,
      body: { detail: expect.stringContaining(cause) },
    });
  });

  it("reports false proceeds from the latest recorded route, only for the caller's traces", async () => {
    const caller = await service.withKey({ role: 'agent', agent_id: createUniqueName() });
    const otherCaller = await service.withKey({ role: 'agent', agent_id: createUniqueName() });
    const classifyRequest = async (retryPercent) => {
      setRetryPercent(retryPercent);
      return (await caller.post('/v1/classify', buildClassifyRequest())).body.trace_id;
    };
    const ids = [
      await classifyRequest(99),
      await classifyRequest(99),
      await classifyRequest(99),
      await classifyRequest(60),
    ];
    const fetchReport = async (client = caller) => (await client.get('/v1/classify/report')).body;
    const recordRoute = async (trace_id, route, client = caller) =>
      (await client.post('/v1/classify/routes', { trace_id, route })).status;
    expect(await fetchReport()).toMatchObject({ classified: 4, proceeded: 3, false_proceed: null });

    const other = (await caller.post('/v1/verify', { statement: 'x' })).body.trace_id;
    expect(await recordRoute(other, 'retry')).toBe(404);
    expect(await recordRoute(ids[0], 'retyr')).toBe(400);
    expect(await recordRoute(ids[0], 'retry', otherCaller)).toBe(404);
    for (const id of [ids[0], ids[1], ids[3]]) await recordRoute(id, 'investigate');
    await recordRoute(ids[1], 'retry');
    const { false_proceed, labelled, by_error_cost } = await fetchReport();
    expect(false_proceed).toMatchObject({ wrong: 1, total: 2, rate: 0.5 });
    expect([false_proceed.low, false_proceed.high].map((x) => x.toFixed(3))).toEqual([
      '0.095',
      '0.905',
    ]);
    expect([labelled, by_error_cost.high.false_proceed]).toEqual([3, null]);
    expect((await fetchReport(otherCaller)).classified).toBe(0);
  });

  it('records a redacted trace', async () => {
    const statement = `The token is ghp_${'aB3d'.repeat(9)}`;
    const { trace_id } = (await service.post('/v1/verify', { statement })).body;
    const { body } = await service.get(`/v1/traces/${trace_id}`);
    expect(body).toMatchObject({ task: 'semantic-verify', action: 'deny' });
    expect(JSON.stringify([body, jev.requests])).not.toContain('aB3d');
  });
});

describe('CLI commands', () => {
  const turns = [
    createUserTurn('Fix the café\u2028test'),
    createAgentTurn([{ type: 'text', text: 'Looking' }, ...createToolUse('a').content]),
    createToolResult('a', 'NEEDED'),
  ];
  const formatEntry = (message, more = {}) =>
    JSON.stringify({ type: message.role, message, ...more });
  const transcript = [
    '{"type":"file-history-snapshot"}',
    formatEntry(turns[0]),
    ...turns[1].content.map((block) => formatEntry({ ...createAgentTurn([block]), id: 'm1' })),
    formatEntry(createUserTurn('A sub-task'), { isSidechain: true }),
    formatEntry(turns[2]),
    formatEntry(createToolUse('b')),
    formatEntry(createToolResult('b', 'noise')),
  ].join('\n');
  const runPrune = (text) => {
    jev.score(scoreByMarker);
    const file = join(createTempDirectory(), 'session');
    writeFileSync(file, text);
    return service.cli('prune', file);
  };

  it.each([
    ['an array', `\ufeff${JSON.stringify([...turns, createAgentTurn('noise')], null, 2)}`],
    ['a transcript', `\ufeff${transcript}\n\n{"type":"assi`.replaceAll('\n', '\r\n')],
  ])('prunes %s saved with a byte order mark', async (_, text) => {
    const { stdout, stderr, code } = await runPrune(text);
    expect([code, JSON.parse(stdout)]).toEqual([0, turns]);
    expect(stderr.includes('session:10: the last line is cut off')).toBe(text.endsWith('assi'));
  });

  it.each([
    [transcript.replace('"m1"', '"m1'), 'session:3: expected one JSON object'],
    [Buffer.from(transcript, 'utf16le'), 'UTF-16'],
    ['{"messages":[]}', 'expected a JSON array of turns'],
  ])('reports the cause of an invalid file (%#)', async (text, cause) => {
    expect(await runPrune(text)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  });

  it('exits 0 for true, 1 for false and 2 if not judged', async () => {
    jev.score(({ state }) => ({ 'semantic-verify': state.input === 'yes' ? 0.99 : 0.01 }));
    expect((await service.cli('verify', 'yes')).code).toBe(0);
    expect((await service.cli('verify', 'no')).code).toBe(1);
    expect((await service.cli('verify', ' ')).code).toBe(64);
    jev.fail('firewall');
    const failed = { code: 2, stdout: 'ask: not judged (refused)\n' };
    expect(await service.cli('verify', 'maybe')).toMatchObject(failed);
    expect(await service.cli('route', 'Where?', 'a', 'b')).toMatchObject(failed);
  });

  it('classifies, records and reports', async () => {
    setRetryPercent(100);
    const args =
      '--state s --choice retry=Again --choice investigate=Look --error-cost high --json';
    const { stdout } = await service.cli('classify', 'Which?', ...args.split(' '));
    expect((await service.cli('classify', 'report')).stdout).toMatch(/^high .* no labels yet$/m);
    await service.cli('classify', 'record', JSON.parse(stdout).trace_id, 'investigate');
    expect((await service.cli('classify', 'report')).stdout).toMatch(
      /^high .* 1 of 1: 100.0% \(20.7%-100.0%\)$/m,
    );
  });
});

it('does not redact the probability of a choice named like a secret', async () => {
  const choices = ['password', 'token'].map((id) => ({ id, description: `Reset the ${id}` }));
  const { trace_id, route, probabilities } = (
    await service.post('/v1/classify', buildClassifyRequest({ choices }))
  ).body;
  await service.post('/v1/classify/routes', { trace_id, route });
  const { answers, questions } = (await service.get(`/v1/traces/${trace_id}`)).body;
  expect(answers.route.probabilities).toEqual(probabilities);
  expect(questions.route.criteria.password).toBe('Reset the password');
  expect((await service.get('/v1/metrics')).status).toBe(200);
});
