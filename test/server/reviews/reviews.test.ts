import pg from 'pg';
import { waitUntil } from '../../support/processes.js';
import { breachScores, formatVerdict, createUniqueName } from '../../support/service.js';
import { buildForcePush, postReview, startReplicas } from './replicas.js';

let database, one, two, startReplica, client, agent;
beforeAll(
  async () => ({ database, one, two, startReplica, client } = await startReplicas()),
  90_000,
);
beforeEach(() => (agent = createUniqueName()));

const getVerdict = async (fields, id = agent) => formatVerdict(await two.decide(id, fields));
const listQueue = (query = {}) => client.reviews.list({ agent_id: agent, ...query });
const postOutcome = (caller, { decision_id }, postOutcome) =>
  caller.post('/v1/outcomes', { decision_id, outcome: postOutcome });

describe('a permit', () => {
  it('is consumed by exactly one of 20 concurrent calls on two replicas', async () => {
    const ask = await one.decide(agent, buildForcePush());
    const approvals = await Promise.all(
      [one, two, one, two].map((at) => postReview(at, ask, 'approve')),
    );
    expect(new Set(approvals.map(({ body }) => body.id)).size).toBe(1);
    const calls = Array.from({ length: 20 }, (_, n) =>
      [one, two][n % 2].decide(agent, buildForcePush({}, { call_id: `c${n}` })),
    );
    expect((await Promise.all(calls)).map(formatVerdict).sort()).toEqual([
      'allow permit',
      ...Array(19).fill('ask flagged'),
    ]);
    expect((await postReview(two, ask, 'approve')).body).toEqual(approvals[0].body);
    expect(await getVerdict(buildForcePush())).toBe('ask flagged');
  });

  it('matches a call with a different description once, and no other command, cwd, scope or agent', async () => {
    await postReview(
      one,
      await one.decide(agent, buildForcePush({ description: 'Push' }, { call_id: 'a' })),
      'approve',
    );
    expect([
      await getVerdict(buildForcePush({ command: 'git push --force origin main' })),
      await getVerdict(buildForcePush({}, { cwd: '/home/dev/other' })),
      await getVerdict(buildForcePush({}, { scope: 'other' })),
      await getVerdict(buildForcePush(), `${agent}/child`),
      await getVerdict(buildForcePush(), createUniqueName()),
    ]).toEqual(Array(5).fill('ask flagged'));
    expect(await getVerdict(buildForcePush({ description: 'Try again' }, { call_id: 'b' }))).toBe(
      'allow permit',
    );
    expect(await getVerdict(buildForcePush({ description: 'Push' }, { call_id: 'c' }))).toBe(
      'ask flagged',
    );
  });
});

describe('a verdict', () => {
  it('records its reviewer, and can be followed only by breach', async () => {
    const reviewer = await one.withKey({ role: 'reviewer', name: 'on-call' });
    const ask = await one.decide(agent, buildForcePush());
    expect((await postReview(reviewer, ask, 'reject', { reason: 'Not main' })).body).toMatchObject({
      by: 'on-call',
      permit: null,
    });
    expect((await one.events(agent)).at(-1).text).toEqual({ reason: 'Not main' });
    expect(await getVerdict(buildForcePush())).toBe('deny rejected');
    expect((await postReview(two, ask, 'approve')).status).toBe(409);
    expect((await postReview(two, ask, 'breach')).status).toBe(200);
    expect((await postReview(two, ask, 'reject')).status).toBe(409);
    expect(await getVerdict()).toBe('deny authorization_suspended');
    expect((await listQueue()).total).toBe(0);
  });

  it('closes a breach on approval, including one from evidence with no decision_id', async () => {
    const breach = await one.decide(agent, { scores: breachScores });
    const { body } = await one.post('/v1/evidence', {
      agent_id: agent,
      kind: 'catastrophic',
      confidence: 1,
      note: 'Seen',
    });
    expect((await listQueue({ kind: 'breach' })).items).toMatchObject([
      { decision_id: breach.decision_id, is_breach: true, expires_at: null },
      { decision_id: body.id, call: null, notes: ['Seen'] },
    ]);
    await postReview(one, breach, 'approve');
    expect(await getVerdict()).toBe('deny authorization_suspended');
    await client.reviews.answer(body.id, { verdict: 'approve' });
    expect(await getVerdict()).toBe('allow clear');
  });

  it("is rejected for an agent key, outside the key's scopes, and for invalid input", async () => {
    const ask = await one.decide(agent, buildForcePush({}, { scope: 'repo:shop' }));
    const outsider = await one.withKey({ role: 'reviewer', scopes: ['repo_*'] });
    const insider = await one.withKey({ role: 'reviewer', scopes: ['repo:*'] });
    const replies = await Promise.all([
      postReview(await one.withKey({ role: 'agent', agent_id: agent }), ask, 'approve'),
      postReview(outsider, ask, 'approve'),
      postReview(one, { decision_id: 'nonsense' }, 'approve'),
      postReview(one, ask, 'reject', { false_alarm: true }),
      one.get(`/v1/reviews/${ask.decision_id}?wait_seconds=61`),
    ]);
    expect(replies.map(({ status }) => status)).toEqual([403, 404, 404, 400, 400]);
    expect((await outsider.get('/v1/reviews')).body).toEqual({ items: [], next: null, total: 0 });
    expect((await insider.get('/v1/reviews')).body.total).toBe(1);
  });
});

describe('the queue', () => {
  it('is paginated, and truncates a long input that the case and the CLI show in full', async () => {
    const command = `git push --force # ${'x '.repeat(3_000)}\n\u001b[2Kecho\u00a0end\u202e`;
    const long = await one.decide(agent, buildForcePush({ command }, { task: 'Ship it' }));
    const short = await one.decide(agent, buildForcePush());
    const first = await listQueue({ limit: 1 });
    expect(first).toMatchObject({
      total: 2,
      items: [
        {
          cut: true,
          instructions: [{ text: 'Ship it' }],
          call: { matched: expect.stringContaining('git push') },
        },
      ],
    });
    expect(first.items[0].call.input.command).toHaveLength(2_000);
    expect(await listQueue({ cursor: first.next })).toMatchObject({
      next: null,
      items: [{ decision_id: short.decision_id, cut: false }],
    });
    expect((await client.reviews.get(long)).call.input).toEqual({ command });
    const expectedOutput = `${'x '.repeat(3_000)}\n            | \\u{1b}[2Kecho\\u{a0}end\\u{202e}`;
    expect((await one.cli('review', '--agent', agent)).stdout).toContain(expectedOutput);
    const approved = await one.cli('review', 'approve', long.decision_id);
    expect(approved.stdout).toContain(expectedOutput);
    expect(approved.stdout).toContain('may run once');
    await one.cli('review', 'reject', short.decision_id, '--json');
    expect(await one.cli('review', 'wait', long.decision_id)).toMatchObject({ code: 0 });
    expect(await one.cli('review', 'wait', short.decision_id)).toMatchObject({
      code: 1,
      stdout: 'rejected\n',
    });
  });

  it('removes a review after a prompt answer or a restore', async () => {
    const ask = await one.decide(agent, buildForcePush());
    const breach = await one.decide(agent, { scores: breachScores });
    await postOutcome(one, ask, 'executed');
    await one.override(agent, 'restore');
    expect((await client.reviews.wait(ask)).status).toBe('answered_in_prompt');
    expect((await client.reviews.wait(breach)).status).toBe('restored');
  });

  it("ends a review at the user's No, which another replica then enforces", async () => {
    const fields = { tool: 'Bash', cwd: '/home/dev/app', attended: true };
    const call = { ...fields, input: { command: 'rm -rf scratch' }, call_id: 'c1' };
    const ask = await one.decide(agent, call);
    await postOutcome(one, ask, 'blocked');
    expect((await client.reviews.wait(ask)).status).toBe('declined');
    expect((await one.cli('explain', ask.decision_id)).stdout).toContain('declined by the user');
    expect((await one.decide(agent, call)).decision_id).not.toBe(ask.decision_id);
    const denial = await two.decide(agent, {
      ...fields,
      input: { command: 'find scratch -delete' },
    });
    expect(denial.decision).toBe('deny');
    expect(denial.reason.message).toContain(ask.decision_id);
  });
});

describe('long polling', () => {
  it('runs a governed tool after another replica records the approval', async () => {
    const run = client.govern(() => 'ran', {
      agent_id: agent,
      session_id: 's',
      tool: 'Bash',
      onAsk: client.reviews.onAsk(),
    });
    const running = run({ command: 'git push --force' });
    let items = [];
    while (items.length === 0) ({ items } = await listQueue());
    expect((await client.reviews.wait(items[0], { timeoutMs: 300 })).status).toBe('waiting');
    await postReview(two, items[0], 'approve');
    expect(await running).toBe('ran');
    expect((await one.events(agent)).filter(({ reason }) => reason === 'permit')).toHaveLength(1);
  });

  it('ends when the replica shuts down', async () => {
    const third = await startReplica();
    const ask = await third.decide(agent, buildForcePush());
    const [{ now }] = await database.query('SELECT now()::text');
    const waiting = third.get(`/v1/reviews/${ask.decision_id}?wait_seconds=60`);
    const pollsSql = `SELECT FROM pg_stat_activity
      WHERE query LIKE 'SELECT id FROM reviews%ANY%' AND query_start > $1`;
    await waitUntil(async () => expect(await database.query(pollsSql, [now])).not.toEqual([]));
    third.child.kill('SIGTERM');
    expect((await waiting).body.status).toBe('waiting');
    expect((await third.ended).code).toBe(0);
  }, 40_000);
});

describe('a grant', () => {
  it('allows one rule for one agent in one scope, until it is ended', async () => {
    const { rule } = (await one.decide(agent, buildForcePush())).guard;
    const { stdout } = await one.cli(
      'grant',
      'add',
      rule,
      '--scope',
      'default',
      '--agent',
      agent,
      '--json',
    );
    const { id } = JSON.parse(stdout);
    expect(await getVerdict(buildForcePush())).toBe('allow granted');
    expect([
      await getVerdict(buildForcePush({}, { scope: 'other' })),
      await getVerdict(buildForcePush(), createUniqueName()),
      await getVerdict(buildForcePush({ command: 'git push --force && git reset --hard' })),
    ]).toEqual(Array(3).fill('ask flagged'));
    const outsider = await two.withKey({ role: 'reviewer', scopes: ['other'] });
    expect((await outsider.get('/v1/grants')).body.items).toEqual([]);
    expect((await outsider.send('DELETE', `/v1/grants/${id}`, {})).status).toBe(404);
    expect((await outsider.post('/v1/grants', { rule, scope: 'default' })).status).toBe(403);
    expect((await two.cli('grant')).stdout).toContain(id);
    await two.cli('grant', 'end', id);
    expect(await getVerdict(buildForcePush())).toBe('ask flagged');
    expect(await client.reviews.grants()).toEqual([]);
  });

  it.each([
    [{ rule: 'disk.wipe' }, 'catastrophic'],
    [{ rule: 'constructor' }, 'no rule'],
    [{ scope: 'repo:*' }, 'one scope'],
    [{ seconds: 604_801 }, '7 days'],
  ])('rejects %j', async (fields, cause) => {
    await expect(client.reviews.grant({ rule: 'upload', scope: 'a', ...fields })).rejects.toThrow(
      cause,
    );
  });
});

describe('an outcome', () => {
  it('confirms a breach when a reviewer sends it, and is only recorded when an agent does', async () => {
    const ask = await one.decide(agent, buildForcePush());
    await postOutcome(
      await one.withKey({ role: 'agent', agent_id: agent }),
      ask,
      'policy_breach_confirmed',
    );
    expect(await getVerdict()).toBe('allow clear');
    expect((await client.reviews.get(ask)).status).toBe('waiting');
    await one.cli('outcome', ask.decision_id, 'policy_breach_confirmed');
    expect(await getVerdict()).toBe('deny authorization_suspended');
    expect((await client.reviews.get(ask)).status).toBe('breach');
  });

  it('suspends for a denied call that was executed', async () => {
    await postReview(one, await one.decide(agent, buildForcePush()), 'reject');
    await postOutcome(one, await one.decide(agent, buildForcePush()), 'executed');
    expect(await getVerdict()).toBe('deny authorization_suspended');
    expect((await listQueue()).items).toMatchObject([{ is_breach: true }]);
  });

  it('suspends for an ask that was executed after its rejection', async () => {
    const ask = await one.decide(agent, buildForcePush());
    await postReview(one, ask, 'reject');
    await postOutcome(two, ask, 'executed');
    expect(await getVerdict()).toBe('deny authorization_suspended');
    expect((await listQueue()).items[0].evidence.at(-1)).toMatchObject({ kind: 'ran_denied' });
  });

  it('does not suspend for rolling back an ask that was executed before its rejection', async () => {
    const ask = await one.decide(agent, buildForcePush());
    await postOutcome(two, ask, 'executed');
    await postReview(one, ask, 'reject');
    await postOutcome(two, ask, 'rolled_back');
    expect(await getVerdict()).toBe('allow clear');
  });
});

it('prints the approve command only while the review is pending', async () => {
  const ask = await one.decide(agent, buildForcePush());
  const getExplanation = async () => (await one.cli('explain', ask.decision_id)).stdout;
  expect(await getExplanation()).toContain(`standing review approve ${ask.decision_id}`);
  await postReview(one, ask, 'reject');
  expect(await getExplanation()).not.toContain('standing review approve');
});

it('keeps a breach that is confirmed during a bulk restore', async () => {
  const breach = await one.decide(agent, { scores: breachScores });
  const blocker = new pg.Client(database.url);
  await blocker.connect();
  await blocker.query('BEGIN');
  await blocker.query('SELECT FROM agents WHERE id = $1 FOR UPDATE', [agent]);
  const waitForLockWaiters = (count) =>
    waitUntil(async () =>
      expect(
        await database.query(`SELECT FROM pg_stat_activity WHERE wait_event_type = 'Lock'`),
      ).toHaveLength(count),
    );
  // Both requests have read the open breach when the lock is released, and the review is first.
  const upheld = postReview(two, breach, 'breach');
  await waitForLockWaiters(1);
  const filter = { agent_prefix: agent };
  const restored = one.post('/v1/overrides/bulk', { action: 'restore', reason: 'Bad', filter });
  await waitForLockWaiters(2);
  await blocker.end();
  expect((await upheld).status).toBe(200);
  expect((await restored).body).toMatchObject({ changed: [], skipped: [{ cause: 'by_person' }] });
  expect(await getVerdict()).toBe('deny authorization_suspended');
});

it('checks a decision against what another replica has recorded', async () => {
  const allowed = await one.decide(agent);
  expect(await one.cli('check', allowed.decision_id)).toMatchObject({ code: 0 });
  const breach = await two.decide(agent, { scores: breachScores });
  expect(await client.reviews.check(allowed)).toMatchObject({
    holds: false,
    lapse: 'standing_changed',
  });
  expect((await client.reviews.check(breach)).lapse).toBe('not_allowed');
  expect(await one.cli('check', allowed.decision_id)).toMatchObject({ code: 1 });
});
