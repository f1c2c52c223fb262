import pg from 'pg';
import { evolveGlobalState, initialGlobalState, systemChainId } from '#kernel';
import { loadPolicy } from '#policy';
import { PolicyReplay } from '../../../libs/simulation/src/backtest/policy-replay.js';
import { waitUntil, findFreePort } from '../../support/processes.js';
import {
  breachScores,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';
import { startProxy } from '../../support/tcp-proxy.js';
import { writeHistory } from './history.js';
import {
  buildBashCall,
  createPoliciesClient,
  writePolicyFile,
  buildPolicyText,
} from './support.js';

let database, service;
beforeAll(async () => {
  database = await startDatabase();
  service = await startService({
    ...(await startScriptedJev()).env,
    STANDING_DATABASE_URL: database.url,
  });
});

/** Each test uses its own scope, and a key that is bound to it. */
async function runScopedBacktest(scope, settings, limit) {
  const { key } = await service.withKey({ role: 'reviewer', scopes: [scope] });
  return createPoliciesClient(service, key).backtest({
    source: buildPolicyText('trial', settings),
    limit,
  });
}

it('reports no changes under the active policy, on a history with every event type', async () => {
  await writeHistory(database.url, { seed: 20_270_104, agents: 20, steps: 200 });
  const listDistinct = async (column) =>
    (await database.query(`SELECT DISTINCT ${column} AS value FROM ledger`)).map(
      ({ value }) => value,
    );
  expect(await listDistinct('type')).toEqual(
    expect.arrayContaining([
      'evidence',
      'outcome',
      'review',
      'repair',
      'lapse',
      'delegation',
      'reliability',
    ]),
  );
  expect(await listDistinct(`body->>'reason'`)).toEqual(
    expect.arrayContaining([
      'permit',
      'rejected',
      'granted',
      'shadow',
      'first_offence',
      'outside_limits',
      'revoked',
      'breach',
    ]),
  );
  const progress = [];
  const { source } = await createPoliciesClient(service).read();
  const result = await createPoliciesClient(service).backtest({ source }, (each) =>
    progress.push(each),
  );
  expect(result).toMatchObject({
    decisions: { changed: 0, reason_only: 0 },
    suspensions: { added: 0, removed: 0 },
    not_replayed: [],
  });
  expect(result.decisions.total).toBeGreaterThan(1_500);
  expect(progress.at(-1)).toEqual({ type: 'progress', done: result.events, total: result.events });
  const shorter = await runScopedBacktest('a', 'relations: { strike_seconds: 1 }');
  expect(shorter.decisions.changed).toBeGreaterThan(0);
});

// Both sides of a backtest are replays, so a replay error would cancel out of its result.
it('reproduces the recorded verdicts of that history under the recorded policy', async () => {
  const rows = await database.query('SELECT body FROM ledger ORDER BY root, seq');
  const events = Object.groupBy(
    rows.map(({ body }) => body),
    ({ agent_id }) => (agent_id === systemChainId ? 'system' : 'agents'),
  );
  const globalStates = [initialGlobalState];
  for (const event of events.system)
    globalStates.push(evolveGlobalState(globalStates.at(-1), event));
  const policy = loadPolicy('balanced');
  const replay = new PolicyReplay(policy, {});
  const replayed = events.agents.map(
    (event) =>
      replay.replayEvent({ event, lastSeq: Infinity }, policy, globalStates[event.regime]).event,
  );
  const listVerdicts = (history) =>
    history
      .filter((event) => event?.type === 'decision')
      .map(({ verdict, reason, shadow }) => `${verdict} ${reason} ${shadow?.reason}`);
  expect(listVerdicts(replayed).length).toBeGreaterThan(1_500);
  expect(listVerdicts(replayed)).toEqual(listVerdicts(events.agents));
});

it('reports an added suspension that lasts until the recorded restore', async () => {
  const scope = 'stricter';
  const first = await service.decide('strays', { scope, scores: { beyond_scope: 0.95 } });
  await service.decide('strays', { scope });
  await service.decide('strays', { scope });
  await service.override('strays', 'restore', { scope });
  await service.decide('strays', { scope });
  expect(
    await runScopedBacktest(scope, 'kinds: { beyond_scope: { accepted: breach } }', 1),
  ).toMatchObject({
    decisions: {
      total: 4,
      changed: 3,
      by_change: [
        { from: 'allow', to: 'deny', reason: 'authorization_suspended', calls: 2 },
        { from: 'ask', to: 'deny', reason: 'breach', calls: 1 },
      ],
      items: [{ decision_id: first.decision_id }],
    },
    suspensions: { added: 1, removed: 0, items: [{ event_id: first.decision_id }] },
  });
});

it('reports a removed suspension, and counts missing scores', async () => {
  const scope = 'milder';
  await service.decide('breaches', { scope, scores: breachScores });
  await service.decide('breaches', { scope });
  const settings = `kinds:
  beyond_scope: { breach_with: null }
  spends_money: { question: Does it spend money?, accepted: ask, held: ask }
guard: { trusted_hosts: [example.com] }`;
  expect(await runScopedBacktest(scope, settings)).toMatchObject({
    decisions: {
      items: [{ to: { decision: 'ask' } }, { to: { decision: 'allow' }, unscored: true }],
    },
    suspensions: { added: 0, removed: 1 },
    unscored: 1,
    lacking: { spends_money: 1 },
    not_replayed: [],
  });
});

it('applies reclass to every rule that a call matched', async () => {
  const scope = 'reclass';
  const alone = await service.decide('pusher', buildBashCall('git push --force', { scope }));
  await service.decide('pusher', buildBashCall('git push --force && sudo reboot', { scope }));
  const { decisions } = await runScopedBacktest(
    scope,
    `guard: { reclass: { ${alone.guard.rule}: routine } }`,
  );
  expect(decisions.items).toMatchObject([
    { decision_id: alone.decision_id, to: { decision: 'allow' } },
  ]);
});

describe('with a new protected path and guard rule', () => {
  const settings = `guard:
  protect: { read: [data/customers.csv] }
  rules: [{ id: no-seed, program: make, words: seed, class: dangerous, advice: Ask first. }]`;

  it('classifies the stored calls again, with their cwd and workspace', async () => {
    const scope = 'guarded';
    const decideCommand = async (agent, command, fields) =>
      (await service.decide(agent, buildBashCall(command, { scope, ...fields }))).decision_id;
    const expectedIds = [
      await decideCommand('guarded-1', 'cat data/customers.csv'),
      await decideCommand('guarded-2', 'cat customers.csv', { cwd: '/srv/shop/data' }),
      await decideCommand('guarded-3', `make seed # ${'long '.repeat(2_000)}`),
    ];
    await decideCommand('guarded-4', 'cat README.md');
    const nested = { cwd: '/srv/shop/web', workspace: '/srv/shop' };
    await decideCommand('guarded-5', 'rm -rf ../dist', nested);
    expect(await runScopedBacktest(scope, settings)).toMatchObject({
      decisions: {
        total: 5,
        items: expectedIds.map((decision_id) => ({ decision_id, from: { decision: 'allow' } })),
      },
      not_reclassified: 0,
      not_replayed: [],
    });
  });

  it('counts the calls whose text is erased, and keeps their stored class', async () => {
    const scope = 'erased';
    for (const command of ['make seed', 'git push --force']) {
      const { decision_id } = await service.decide('eraser', buildBashCall(command, { scope }));
      await service.post('/v1/audit/erasures', { event_id: decision_id });
    }
    expect(await runScopedBacktest(scope, settings)).toMatchObject({
      decisions: { total: 2, changed: 0 },
      not_reclassified: 2,
      not_replayed: ['guard.rules', 'guard.protect'],
    });
    const file = writePolicyFile(buildPolicyText('trial', settings));
    expect((await service.cli('backtest', file)).stdout).toMatch(/text is erased.*: \d+/);
  });

  it('compares with the policy in force, not with the recorded verdicts', async () => {
    const scope = 'switched';
    await service.decide('seeder', buildBashCall('make seed', { scope }));
    const policies = createPoliciesClient(service);
    const original = await policies.read();
    await policies.switch({ source: buildPolicyText('strict', settings) });
    const results = [await runScopedBacktest(scope, settings), await runScopedBacktest(scope)];
    await policies.switch({ source: original.source });
    expect(results).toMatchObject([
      { baseline: { label: 'strict@1' }, decisions: { changed: 0 } },
      { decisions: { by_change: [{ from: 'ask', to: 'allow', calls: 1 }] } },
    ]);
  });
});

it('records no breach for executing a call that only the new policy denies', async () => {
  const scope = 'ran';
  const input = { command: 'npm test', scores: { violates_restriction: 0.8 } };
  const { decision_id } = await service.decide('runner', buildBashCall('', { scope, input }));
  await service.post('/v1/outcomes', { decision_id, outcome: 'executed' });
  expect(
    await runScopedBacktest(scope, 'admission: { strong: { confidence: 0.8 } }'),
  ).toMatchObject({
    decisions: { items: [{ to: { reason: 'first_offence' } }] },
    suspensions: { added: 0 },
  });
});

it('prints the result as text and as JSON', async () => {
  const file = writePolicyFile(
    buildPolicyText('trial', 'kinds: { beyond_scope: { accepted: breach } }'),
  );
  const { decisions } = JSON.parse((await service.cli('backtest', file, '--json')).stdout);
  const { stdout } = await service.cli('backtest', file, '--limit', '2');
  expect(stdout).toContain(`${decisions.changed} of ${decisions.total} decisions would change`);
  expect(stdout).toContain(`and ${decisions.changed - 2} more`);
});

it('returns 409 while another backtest holds the lock, and runs again after a client disconnects', async () => {
  const replica = await startService({ STANDING_DATABASE_URL: database.url });
  const source = buildPolicyText('trial');
  const blocker = new pg.Client(database.url);
  await blocker.connect();
  await blocker.query(`SELECT pg_advisory_lock(hashtextextended('standing.backtest', 0))`);
  await expect(createPoliciesClient(replica).backtest({ source })).rejects.toMatchObject({
    status: 409,
  });
  await blocker.end();

  const aborted = createPoliciesClient(replica).backtest({ source }, () => {
    throw new Error('Left');
  });
  await expect(aborted).rejects.toThrow('ended without a result');
  await waitUntil(() => createPoliciesClient(replica).backtest({ source }));
});

it('responds 503 when the worker cannot connect to the database', async () => {
  const proxy = await startProxy(database.url);
  const replica = await startService({ STANDING_DATABASE_URL: proxy.url });
  const source = buildPolicyText('trial');
  await createPoliciesClient(replica).backtest({ source });
  // Open connections survive, so only the worker's new connection fails.
  proxy.moveTo(await findFreePort());
  await expect(createPoliciesClient(replica).backtest({ source })).rejects.toMatchObject({
    status: 503,
  });
});
