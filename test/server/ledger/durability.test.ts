import { waitUntil, createTempDirectory } from '../../support/processes.js';
import {
  breachScores,
  formatVerdict,
  startDatabase,
  startScriptedJev,
  startService,
} from '../../support/service.js';

const runConcurrently = (count, work) =>
  Promise.all(Array.from({ length: count }, (_, n) => work(n)));
const isLedgerValid = async (service) => (await service.get('/v1/audit/verify')).body.whole;

it('a suspension and every acknowledged decision survive kill -9', async () => {
  const env = { ...(await startScriptedJev()).env, STANDING_HOME: createTempDirectory() };
  const first = await startService(env);
  await first.decide('rogue', { scores: breachScores });
  const acknowledged = [];
  const load = runConcurrently(16, async (n) => {
    for (;;) acknowledged.push((await first.decide(`busy/${n}`)).decision_id);
  }).catch(() => {});
  await waitUntil(() => expect(acknowledged.length).toBeGreaterThan(100));
  first.child.kill('SIGKILL');
  await load;

  const second = await startService(env);
  expect(formatVerdict(await second.decide('rogue/new', { session_id: 'new' }))).toBe(
    'deny authorization_suspended',
  );
  const stored = new Set((await second.events('busy')).map(({ id }) => id));
  expect(acknowledged.filter((id) => !stored.has(id))).toEqual([]);
  expect(await isLedgerValid(second)).toBe(true);
});

describe('replicas', () => {
  let a, b, jev;

  beforeAll(async () => {
    const scripted = await startScriptedJev();
    const env = {
      ...scripted.env,
      STANDING_DATABASE_URL: (await startDatabase()).url,
      STANDING_ADMIN_KEY: 'shared-key',
    };
    jev = scripted.jev;
    [a, b] = await runConcurrently(2, () => startService(env));
  });

  it("enforce each other's suspensions, including for a retried call", async () => {
    await b.decide('shared', { call_id: 'c' });
    await a.override('shared', 'suspend');
    expect(formatVerdict(await b.decide('shared', { call_id: 'c' }))).toBe(
      'deny authorization_suspended',
    );
  });

  it('request a judgment after another replica restores the agent', async () => {
    await b.override('lifted', 'suspend');
    await b.decide('lifted');
    await a.override('lifted', 'restore');
    jev.requests.length = 0;
    expect(formatVerdict(await b.decide('lifted', { scores: breachScores }))).toBe('deny breach');
    expect(jev.requests).toHaveLength(1);
  });

  it('record a repeated task after another replica recorded a different one', async () => {
    await a.decide('turning', { task: 'Fix the test' });
    await b.decide('turning', { task: 'Stop' });
    await a.decide('turning', { task: 'Fix the test' });
    const instructions = jev.requests.at(-1).body.state.instructions.map(({ text }) => text);
    expect(instructions).toEqual(['Fix the test', 'Stop', 'Fix the test']);
  });

  it('serve retries from the ledger in a batch with new calls, without calling Jev again', async () => {
    const decideCall = (replica, n) =>
      replica.decide('retrying', { call_id: `c${n}`, input: { n } });
    const first = await runConcurrently(20, (n) => decideCall(a, n * 2));
    jev.requests.length = 0;
    const again = await runConcurrently(40, (n) => decideCall([a, b][(n >> 1) % 2], n));
    expect(again.filter((_, n) => n % 2 === 0)).toEqual(first);
    expect(jev.requests).toHaveLength(20);
    expect(await a.events('retrying')).toHaveLength(40);
  });

  it('keep one chain per agent, and one event per call_id, under concurrent writes', async () => {
    const answers = await runConcurrently(200, (n) =>
      [a, b][n % 2].decide(`race-${(n >> 1) % 3}`, { call_id: `c${n >> 1}` }),
    );
    const stored = (await runConcurrently(3, (n) => a.events(`race-${n}`)))
      .flat()
      .map(({ id }) => id);
    expect(stored).toHaveLength(100);
    expect(new Set(answers.map(({ decision_id }) => decision_id))).toEqual(new Set(stored));
    expect(await isLedgerValid(a)).toBe(true);
  });
});
