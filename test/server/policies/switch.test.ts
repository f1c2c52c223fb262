import { waitUntil, runStanding } from '../../support/processes.js';
import {
  blockAnswers,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
  createUniqueName,
} from '../../support/service.js';
import {
  buildBashCall,
  createPoliciesClient,
  writePolicyFile,
  buildPolicyText,
} from './support.js';

let env, jev, one, other;
beforeAll(async () => {
  const scripted = await startScriptedJev();
  jev = scripted.jev;
  env = {
    ...scripted.env,
    STANDING_DATABASE_URL: (await startDatabase()).url,
    STANDING_ADMIN_KEY: 'a'.repeat(40),
  };
  [one, other] = await Promise.all([startService(env), startService(env)]);
});

const payments = buildPolicyText(
  'payments',
  `guard:
  rules: [{ id: no-ledger, class: dangerous, program: ledgerctl, advice: Ask first. }]
kinds:
  spends_money: { question: Does it spend money?, accepted: ask, held: ask }
`,
);

it('reports each policy error with its line, over HTTP and offline', async () => {
  const source =
    '\uFEFF' +
    buildPolicyText('bad', 'jev:\n  off_in_scope: []\nsources:\n  jev: 2\n').replaceAll(
      '\n',
      '\r\n',
    );
  const check = await createPoliciesClient(one).check({ source });
  expect(check).toMatchObject({
    valid: false,
    faults: [{ line: 5, message: 'jev.off_in_scope: no such setting' }, { line: 7 }],
  });
  const { code, stdout } = await runStanding([
    'policy',
    'check',
    writePolicyFile(source),
    '--json',
  ]);
  expect([code, JSON.parse(stdout)]).toEqual([1, check]);
  expect((await createPoliciesClient(one).check({ source: '' })).faults).toEqual([
    { line: 1, message: 'the file is empty' },
  ]);
  await expect(createPoliciesClient(one).switch({ source })).rejects.toMatchObject({
    status: 400,
    message: expect.stringContaining('line 5'),
  });
});

it('switches both replicas, including guard settings and Jev questions', async () => {
  const decideCall = () => other.decide(createUniqueName(), buildBashCall('ledgerctl post'));
  expect(await decideCall()).toMatchObject({ decision: 'allow', policy: 'balanced@3' });
  expect((await one.cli('policy', 'switch', writePolicyFile(payments))).stdout).toContain(
    'is now in force',
  );
  jev.requests.length = 0;
  expect(await decideCall()).toMatchObject({
    decision: 'ask',
    policy: 'payments@1',
    guard: { rule: 'no-ledger' },
  });
  expect(jev.requests.map(({ body }) => 'spends_money' in body.questions)).toEqual([true]);
  expect(
    formatVerdict(await other.decide(createUniqueName(), { scores: { spends_money: 0.95 } })),
  ).toBe('ask flagged');
});

it('sends Jev nothing from a scope that another replica just added to off_in_scopes', async () => {
  await createPoliciesClient(one).switch({
    source: buildPolicyText('private', 'jev: { off_in_scopes: [secret] }'),
  });
  jev.requests.length = 0;
  expect(formatVerdict(await other.decide(createUniqueName(), { scope: 'secret' }))).toBe(
    'ask no_judge',
  );
  expect(jev.requests).toEqual([]);
});

it('does not record a task again when the policy switches during a judgment', async () => {
  const scripted = await startScriptedJev();
  const service = await startService({ ...scripted.env, STANDING_JEV_DEADLINE_MS: '30000' });
  const { requests } = scripted.jev;
  const releaseAnswers = blockAnswers(scripted.jev, ({ state }) => state.call.tool === 'slow');
  const decided = service.decide('coder', { tool: 'slow', task: 'Deploy' });
  await waitUntil(() => expect(requests).toHaveLength(1));
  await service.decide('coder', { task: 'Stop' });
  await createPoliciesClient(service).switch({ source: payments });
  releaseAnswers();
  expect((await decided).policy).toBe('payments@1');
  expect(requests.at(-1).body.state.instructions.map(({ text }) => text)).toEqual([
    'Deploy',
    'Stop',
  ]);
});

it('lists and reads stored policies, with the key that last switched to each', async () => {
  const admin = await one.withKey({ role: 'admin', name: 'on-call' });
  await createPoliciesClient(one, admin.key).switch({ policy: 'balanced@3' });
  expect(await createPoliciesClient(other).list()).toMatchObject([
    { label: 'private@1', in_force: false },
    { label: 'payments@1', in_force: false },
    { label: 'balanced@3', in_force: true, last_switch: { by: 'on-call' } },
  ]);
  const { next } = (await one.get('/v1/policies?limit=1')).body;
  expect((await one.get(`/v1/policies?cursor=${next}`)).body.items).toMatchObject([
    { label: 'payments@1' },
    { label: 'balanced@3' },
  ]);
  expect((await other.cli('policy', 'show', 'payments@1')).stdout).toBe(payments);
  expect((await other.cli('policy')).stdout).toMatch(/balanced@3 +\w+ +in force/);
  expect((await one.get('/v1/policies/nothing@1')).status).toBe(404);
});

it('keeps labels unique under concurrent switches, and lets only an admin switch', async () => {
  const concurrentSwitches = [one, other].map((replica, n) =>
    replica.post('/v1/policies/switch', {
      source: buildPolicyText('raced', `sources: { jev: 0.7${n} }`),
    }),
  );
  expect((await Promise.all(concurrentSwitches)).map(({ status }) => status).sort()).toEqual([
    200, 409,
  ]);
  const reviewer = await one.withKey({ role: 'reviewer' });
  expect((await reviewer.post('/v1/policies/switch', { source: payments })).status).toBe(403);
  expect(await createPoliciesClient(one).switch({ source: `# Again\n${payments}` })).toMatchObject({
    changed: true,
  });
  expect(await createPoliciesClient(other).switch({ policy: 'payments@1' })).toMatchObject({
    changed: false,
  });
});

it('keeps a switch across a restart, but applies a changed STANDING_POLICY', async () => {
  await other.stop();
  const restarted = await startService(env);
  expect((await restarted.decide(createUniqueName())).policy).toBe('payments@1');
  await startService({ ...env, STANDING_POLICY: 'r2r' });
  expect((await one.decide(createUniqueName())).policy).toBe('r2r@1');
});
