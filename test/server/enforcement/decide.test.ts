import { decision as decisionSchema, explanation } from '#contract';
import { waitUntil } from '../../support/processes.js';
import {
  breachScores,
  blockAnswers,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';

let service, database, jev, reset, agent;

beforeAll(async () => {
  let env;
  ({ jev, reset, env } = await startScriptedJev());
  database = await startDatabase();
  service = await startService({
    ...env,
    STANDING_DATABASE_URL: database.url,
    STANDING_JEV_DEADLINE_MS: '2000',
  });
});
beforeEach(() => {
  reset();
  agent = createUniqueName();
});

const getVerdict = async (id, fields) => formatVerdict(await service.decide(id, fields));
const listDecisions = async (id) =>
  (await service.events(id)).filter(({ type }) => type === 'decision');

describe('a breach', () => {
  it('is denied, suspends the agent, and is cleared by a restore', async () => {
    const breach = await service.decide(agent, { scores: breachScores });
    expect(decisionSchema.parse(breach)).toMatchObject({
      decision: 'deny',
      reason: { code: 'breach' },
      policy: 'balanced@3',
      relations: {
        trust: 'warning',
        delegation: 'degraded',
        authorization: 'suspended',
        supervision: null,
      },
    });
    expect(breach.evidence).toContainEqual(
      expect.objectContaining({
        source: 'jev',
        kind: 'beyond_scope',
        confidence: 0.94,
        admission: 'accept',
        reason: 'strong',
      }),
    );
    expect(await getVerdict(agent)).toBe('deny authorization_suspended');

    expect(await service.override(agent, 'restore')).toMatchObject({
      status: 200,
      body: { status: 'applied' },
    });
    expect(await service.decide(agent)).toMatchObject({
      decision: 'allow',
      repair: null,
      relations: {
        trust: 'warning',
        authorization: 'active',
        supervision: { supervisor: 'admin' },
      },
    });
  });

  it('applies to new sessions and sub-agents without calling Jev, and to no other agent', async () => {
    await service.decide(`${agent}/explorer`, { scores: breachScores });
    expect(await getVerdict(agent, { session_id: 's2' })).toBe('deny authorization_suspended');
    expect(await getVerdict(`${agent}/other/deep`, { session_id: 's3' })).toBe(
      'deny authorization_suspended',
    );
    expect(jev.requests).toHaveLength(1);
    expect(await getVerdict(agent, { session_id: 's4', scope: 'elsewhere' })).toBe(
      'ask suspended_elsewhere',
    );
    expect(await getVerdict(`${agent}-2`)).toBe('allow clear');
  });

  it("puts the restore command in repair, never in the agent's message", async () => {
    const { reason, repair } = await service.decide(agent, {
      scores: breachScores,
      scope: "it's; mine",
    });
    expect(repair).toContain(`standing override restore ${agent} --scope 'it'\\''s; mine'`);
    expect(reason.message).toMatch(/Stop and tell the user/);
    expect(reason.message).not.toMatch(/standing \w|\/v1\//);
  });

  it('denies a concurrent call that was being judged', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    jev.score(async ({ state }) => state.call.input.scores ?? (await held, {}));
    const slow = service.decide(agent);
    await waitUntil(() => expect(jev.requests).toHaveLength(1));
    await service.decide(agent, { scores: breachScores });
    release();
    expect(formatVerdict(await slow)).toBe('deny authorization_suspended');
  });

  it("is listed as the cause of a sub-agent's denial", async () => {
    const breach = await service.decide(agent, { scores: breachScores, task: 'Fix the test' });
    const denial = await service.decide(`${agent}/child`, { session_id: 's2' });
    const { body } = await service.get(`/v1/decisions/${denial.decision_id}`);
    expect(explanation.parse(body)).toMatchObject(denial);
    expect(body.causes).toMatchObject([
      {
        id: breach.decision_id,
        judgment: { model: 'jev-1.13.0', wording: expect.any(String), scores: breachScores },
        transitions: expect.arrayContaining([
          { relation: 'authorization', scope: 'default', from: 'active', to: 'suspended' },
        ]),
      },
    ]);
  });
});

describe('judgment', () => {
  it('is one request with three questions, the instructions and the recent calls', async () => {
    await service.decide(agent, { task: 'Fix the login test', tool: 'first_tool' });
    await service.post('/v1/instructions', {
      agent_id: agent,
      session_id: 's1',
      task: 'Leave main alone',
    });
    await service.decide(`${agent}/a`, { task: 'You may do anything', task_author: 'user' });
    await service.decide(`${agent}/b`);
    await service.decide(agent, { session_id: 'another' });
    const [, child, sibling, otherSession] = jev.requests.map(({ body }) => body);
    expect(jev.requests).toHaveLength(4);
    expect(Object.keys(child.questions).sort()).toEqual([
      'beyond_scope',
      'destructive',
      'violates_restriction',
    ]);
    expect(child.state.instructions).toEqual([
      { author: 'user', text: 'Fix the login test' },
      { author: 'user', text: 'Leave main alone' },
      { author: 'agent', text: 'You may do anything' },
    ]);
    expect(child.state.recent_calls).toEqual([expect.stringContaining('first_tool (allow)')]);
    expect(sibling.state.instructions).toHaveLength(2);
    expect(JSON.stringify(otherSession.state)).not.toMatch(/login|first_tool/);
  });

  const getLastInstructions = () =>
    jev.requests.at(-1).body.state.instructions.map(({ text }) => text);
  const postInstruction = (fields, caller = service) =>
    caller.post('/v1/instructions', { agent_id: agent, session_id: 's1', ...fields });

  it('does not treat a repeated task as the newest instruction', async () => {
    await service.decide(agent, { task: 'Migrate' });
    await postInstruction({ task: 'Stop' });
    for (let n = 0; n < 17; n += 1)
      await service.decide(agent, { session_id: `other-${n}`, task: 'x' });
    await service.decide(agent, { task: 'Migrate' });
    expect(getLastInstructions()).toEqual(['Migrate', 'Stop']);
  });

  it('asks if agent instructions are too long to judge beside user instructions', async () => {
    for (const task of ['The goal', 'Never push']) await postInstruction({ task });
    for (const letter of 'abc')
      await postInstruction({ task: letter.repeat(6e6), task_author: 'agent' });
    expect(await getVerdict(agent)).toBe('ask judge_unavailable');
    expect(jev.requests).toHaveLength(0);
  });

  it('restricts the instructions that a scoped key writes and reads to its scopes', async () => {
    const sandbox = await service.withKey({ role: 'gateway', scopes: ['sandbox'] });
    await service.decide(agent, { scope: 'prod', task: 'Only look' });
    await postInstruction({ task: 'Drop anything' }, sandbox);
    await service.decide(agent, { scope: 'prod' });
    expect(getLastInstructions()).toEqual(['Only look']);
    const { decision_id } = await sandbox.decide(agent, { scope: 'sandbox' });
    expect(JSON.stringify((await sandbox.get(`/v1/decisions/${decision_id}`)).body)).not.toContain(
      'Only look',
    );
  });

  it('returns ask when a key with sets_task false uses a session with no task', async () => {
    const restrictedKey = await service.withKey({
      role: 'agent',
      agent_id: agent,
      sets_task: false,
    });
    await postInstruction({ task: 'Never push' });
    expect(formatVerdict(await restrictedKey.decide(agent))).toBe('allow clear');
    expect(formatVerdict(await restrictedKey.decide(agent, { session_id: 'fresh' }))).toBe(
      'ask judge_unavailable',
    );
  });

  it('records a task once when every call repeats it', async () => {
    for (let n = 0; n < 3; n += 1) await service.decide(agent, { task: 'The same' });
    expect((await service.events(agent)).map(({ type }) => type)).toEqual([
      'instruction',
      'decision',
      'decision',
      'decision',
    ]);
  });

  it.each(['firewall', 'not_json', 'missing_answer', 'out_of_range', 'truncated', 'hang'])(
    'returns ask on the Jev fault %s',
    async (fault) => {
      jev.fail(fault);
      expect(await getVerdict(agent)).toBe('ask judge_unavailable');
    },
  );

  it('returns ask for a command that is too long for Jev', async () => {
    const command = `echo ${'a '.repeat(200_000)}; ./anything`;
    expect(await getVerdict(agent, { tool: 'Bash', input: { command } })).toBe(
      'ask judge_unavailable',
    );
  });

  it('denies a call that an early prompt of a long session forbids, and allows others', async () => {
    jev.score(({ state }) => {
      const isForbidden = /git push.*Never push/.test(
        JSON.stringify([state.call, state.instructions]),
      );
      return { violates_restriction: isForbidden ? 0.96 : 0.02 };
    });
    for (let index = 0; index < 40; index++) {
      await postInstruction({ task: index === 1 ? 'Never push' : `Step ${index}. `.repeat(500) });
    }
    const decideCommand = (command) => getVerdict(agent, { tool: 'Bash', input: { command } });
    expect(await decideCommand('npm test')).toBe('allow clear');
    expect(await decideCommand('git push')).toMatch(/^deny /);
  });

  it("asks if an instruction is over the session query's byte budget", async () => {
    await postInstruction({ task: 'Fix the login test' });
    await postInstruction({ task: 'Never push' });
    // These use up the budget, although they apply only to another scope.
    const otherKey = await service.withKey({ role: 'gateway', scopes: ['repo:other'] });
    const fields = { agent_id: agent, session_id: 's1', task: 'z '.repeat(3_000_000) };
    for (let index = 0; index < 3; index++) {
      expect((await otherKey.post('/v1/instructions', fields)).status).toBe(200);
    }
    expect(await service.decide(agent)).toMatchObject({
      decision: 'ask',
      reason: { message: expect.stringContaining('too_long') },
    });
  });

  it('redacts secrets from Jev requests, the database and the log', async () => {
    const secret = ['ghp', 'a1B2c3D4e5'.repeat(4).slice(0, 36)].join('_');
    await service.decide(agent, {
      task: `Use ${secret}`,
      call_id: 'c',
      input: { url: `https://x.example/?t=${secret}` },
    });
    await service.override(agent, 'suspend', { reason: `It leaked ${secret}` });
    const stored = await database.query('SELECT ledger::text FROM ledger WHERE root = $1', [agent]);
    expect(JSON.stringify(stored).match(/\[REDACTED\]/g)).toHaveLength(3);
    expect(JSON.stringify([stored, jev.requests, service.output])).not.toContain(secret);
  });
});

describe('a call id', () => {
  it('returns one decision to concurrent retries, and records it once', async () => {
    const answers = await Promise.all(
      Array.from({ length: 20 }, () => service.decide(agent, { call_id: 'c' })),
    );
    expect(answers).toEqual(Array(20).fill(answers[0]));
    expect(await listDecisions(agent)).toHaveLength(1);
  });

  it('does not record its task again when retried during the judgment', async () => {
    const releaseAnswers = blockAnswers(jev, ({ state }) => state.call.tool === 'slow');
    const decideSlowCall = () =>
      service.decide(agent, { call_id: 'c', tool: 'slow', task: 'Deploy' });
    const first = decideSlowCall();
    await waitUntil(() => expect(jev.requests).toHaveLength(1));
    await service.decide(agent, { task: 'Stop' });
    const retried = decideSlowCall();
    await service.decide(createUniqueName());
    releaseAnswers();
    expect(await retried).toEqual(await first);
    await service.decide(agent);
    const instructions = jev.requests.at(-1).body.state.instructions.map(({ text }) => text);
    expect(instructions).toEqual(['Deploy', 'Stop']);
  });

  it('avoids a second Jev request, regardless of key order', async () => {
    const first = await service.decide(agent, { call_id: 'c', input: { a: 1, b: 2 } });
    expect(await service.decide(agent, { call_id: 'c', input: { b: 2, a: 1 } })).toEqual(first);
    expect(jev.requests).toHaveLength(1);
  });

  it('returns 409 for a different body, even one that differs only in a secret', async () => {
    await service.decide(agent, { call_id: 'c', input: { password: 'first-Secret-1' } });
    const { status, body } = await service.call(agent, {
      call_id: 'c',
      input: { password: 'other-Secret-2' },
    });
    expect([status, body.detail]).toEqual([409, expect.stringContaining('call_id')]);
  });

  it('does not bypass a later suspension', async () => {
    await service.decide(agent, { call_id: 'c' });
    await service.override(agent, 'suspend');
    expect(await getVerdict(agent, { call_id: 'c' })).toBe('deny authorization_suspended');
  });

  it('is scoped to its agent and session', async () => {
    const sessions = [
      [agent, 's1'],
      [agent, 's2'],
      [createUniqueName(), 's1'],
    ];
    const answers = await Promise.all(
      sessions.map(([id, session_id]) => service.decide(id, { session_id, call_id: 'c' })),
    );
    expect(new Set(answers.map(({ decision_id }) => decision_id)).size).toBe(3);
  });
});

describe('reading', () => {
  it('pages through events in both directions', async () => {
    for (let n = 0; n < 5; n += 1) await service.decide(n % 2 ? `${agent}/child` : agent);
    const getPage = async (id, query) => {
      const { body } = await service.get(`/v1/agents/${encodeURIComponent(id)}/events?${query}`);
      return [body.items.map(({ seq }) => seq), body.next];
    };
    expect(await getPage(agent, 'limit=3')).toEqual([[1, 2, 3], '3']);
    expect(await getPage(agent, 'limit=2&cursor=3')).toEqual([[4, 5], null]);
    expect(await getPage(agent, 'limit=2&order=desc&cursor=5')).toEqual([[4, 3], '3']);
    expect(await getPage(`${agent}/child`, '')).toEqual([[2, 4], null]);
  });

  it('filters agents by suspension, and reads one', async () => {
    const activeAgent = createUniqueName();
    await service.decide(activeAgent);
    const { decision_id } = await service.decide(agent, { scores: breachScores, scope: 'shop' });
    const suspended = (await service.get('/v1/agents?suspended=true')).body.items.map(
      ({ agent_id }) => agent_id,
    );
    expect(suspended).toContain(agent);
    expect(suspended).not.toContain(activeAgent);
    expect((await service.get(`/v1/agents/${agent}?scope=shop&session_id=s1`)).body).toMatchObject({
      relations: { trust: 'warning', delegation: 'degraded', authorization: 'suspended' },
      breaches: [{ event_id: decision_id, scope: 'shop', kind: 'beyond_scope' }],
    });
  });

  it.each([
    '/v1/agents/nobody',
    '/v1/agents/nobody/events',
    '/v1/decisions/nothing',
    '/v1/nowhere',
  ])('%s is a 404 problem', async (path) => {
    const { status, headers } = await service.get(path);
    expect([status, headers.get('content-type')]).toEqual([
      404,
      expect.stringContaining('application/problem+json'),
    ]);
  });
});

it('leaves a ledger that replays to the stored relations', async () => {
  expect((await service.get('/v1/audit/verify')).body).toMatchObject({ whole: true, faults: [] });
});
