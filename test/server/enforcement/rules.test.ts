import { formatPolicy, refundLimit } from '../../libs/rules/policy.js';
import {
  createUniqueName,
  formatVerdict,
  startDatabase,
  startService,
} from '../../support/service.js';

let database, replicas, agent;
let version = 0;

const startReplica = () => startService({ STANDING_DATABASE_URL: database.url });

async function switchPolicy(sections) {
  const source = formatPolicy(sections, (version += 1));
  expect((await replicas[0].post('/v1/policies/switch', { source })).body.changed).toBe(true);
}

const refund = (amount, fields, replica = replicas[0]) =>
  replica.decide(agent, { tool: 'refund_order', input: { amount }, ...fields });

const reportOutcome = ({ decision_id }, outcome, result) =>
  replicas[1].post('/v1/outcomes', { decision_id, outcome, result });

/** The window's sum, as the trace of a denied call shows it. */
async function readSum(replica = replicas[1]) {
  const { decision_id } = await refund(9_999, {}, replica);
  const { body } = await replica.get(`/v1/decisions/${decision_id}`);
  return body.event.text.rules.find(({ id }) => id === 'daily').values[
    'history.refunds.sum.amount'
  ];
}

beforeAll(async () => {
  database = await startDatabase();
  replicas = await Promise.all([startReplica(), startReplica()]);
});
beforeEach(async () => {
  agent = createUniqueName();
  await switchPolicy(refundLimit);
});

it('holds a limit exactly under concurrent calls on two replicas, and after kill -9', async () => {
  const replies = await Promise.all(
    Array.from({ length: 60 }, (_, index) =>
      refund(100, { session_id: `s${index % 7}` }, replicas[index % 2]),
    ),
  );
  expect(replies.filter(({ decision }) => decision === 'allow')).toHaveLength(20);
  expect(replies.find(({ decision }) => decision === 'deny')).toMatchObject({
    rules: ['daily'],
    reason: {
      code: 'rule',
      message: expect.stringContaining('The daily refund limit is used up.'),
    },
  });
  replicas[1].child.kill('SIGKILL');
  replicas[1] = await startReplica();
  expect(formatVerdict(await refund(0.01, {}, replicas[1]))).toBe('deny rule');
});

it('counts a retry once, and releases a call that did not run', async () => {
  const first = await refund(100, { call_id: 'a' });
  await refund(100, { call_id: 'a' }, replicas[1]);
  const [blocked, failed] = [await refund(20), await refund(3)];
  expect(await readSum()).toBe(123);
  await reportOutcome(blocked, 'blocked');
  await reportOutcome(failed, 'failed');
  await reportOutcome(first, 'executed');
  await reportOutcome(first, 'failed');
  expect(await readSum(replicas[0])).toBe(100);
  await reportOutcome(blocked, 'executed');
  expect(await readSum(replicas[0])).toBe(120);
});

it('counts the retry of a released call again', async () => {
  await reportOutcome(await refund(100, { call_id: 'a' }), 'failed');
  expect(formatVerdict(await refund(100, { call_id: 'a' }))).toBe('allow rule');
  expect(await readSum()).toBe(100);
});

it('counts a call that was left to the client once, if a reviewer then approves it', async () => {
  await switchPolicy({ ...refundLimit, rules: refundLimit.rules.slice(2) });
  const { decision_id } = await refund(100, { attended: true });
  expect(await readSum()).toBe(100);
  await replicas[0].post(`/v1/reviews/${decision_id}`, { verdict: 'approve' });
  expect(formatVerdict(await refund(100))).toBe('allow permit');
  expect(await readSum()).toBe(100);
});

it('counts an approved call when it is allowed, and lets no permit exceed the limit', async () => {
  const approve = ({ decision_id }) =>
    replicas[0].post(`/v1/reviews/${decision_id}`, { verdict: 'approve' });
  const [first, second] = [await refund(1_500), await refund(600)];
  expect([first, second].map(formatVerdict)).toEqual(['ask rule', 'ask rule']);
  await Promise.all([first, second].map(approve));
  expect(await readSum()).toBe(0);
  expect(formatVerdict(await refund(1_500))).toBe('allow permit');
  await reportOutcome(first, 'executed');
  expect(await readSum()).toBe(1_500);
  expect(formatVerdict(await refund(600))).toBe('deny rule');
});

it('keeps an unchanged window through a switch, and fills a new one from the ledger', async () => {
  await refund(100);
  await switchPolicy({ ...refundLimit, rules: refundLimit.rules.toReversed() });
  expect(await readSum()).toBe(100);
  await switchPolicy({ rules: refundLimit.rules.slice(0, 1) });
  await refund(20);
  await reportOutcome(await refund(7), 'blocked');
  const inFlight = await refund(3);
  await switchPolicy(refundLimit);
  expect(await readSum()).toBe(123);
  await refund(400);
  await reportOutcome(inFlight, 'failed');
  expect([await readSum(replicas[0]), await readSum(replicas[1])]).toEqual([520, 520]);
});

it("drops an erased call from every replica's window", async () => {
  const { decision_id } = await refund(100);
  await refund(20);
  expect(await readSum()).toBe(120);
  await replicas[0].post('/v1/audit/erasures', { event_id: decision_id, reason: 'Requested' });
  expect([await readSum(replicas[0]), await readSum(replicas[1])]).toEqual([20, 20]);
});

it("stores only a result's declared fields", async () => {
  await switchPolicy({
    history: {
      orders: {
        tools: ['get_order'],
        per: 'session',
        seconds: 60,
        status: 'executed',
        fields: { id: 'result.id' },
      },
    },
    rules: [
      { id: 'all', effect: 'allow' },
      {
        id: 'unread',
        tools: ['refund_order'],
        when: '!history.orders.items.exists(order, order.id == input.amount)',
        effect: 'deny',
      },
    ],
  });
  expect(formatVerdict(await refund(7))).toBe('deny rule');
  await reportOutcome(await replicas[0].decide(agent, { tool: 'get_order' }), 'executed', {
    id: 7,
    name: 'undeclared',
  });
  expect(formatVerdict(await refund(7))).toBe('allow rule');
  const stored = await database.query(
    'SELECT text FROM ledger UNION ALL SELECT value FROM context_entries',
  );
  expect(JSON.stringify(stored)).not.toContain('undeclared');
  expect((await replicas[0].get('/v1/audit/verify')).body).toMatchObject({ whole: true });
});

it('denies the retry of an ask whose budget was spent meanwhile', async () => {
  const asked = await refund(1_500, { call_id: 'a' });
  expect((await refund(1_500, { call_id: 'a' })).decision_id).toBe(asked.decision_id);
  for (const amount of [500, 500]) await refund(amount);
  expect(formatVerdict(await refund(1_500, { call_id: 'a' }))).toBe('deny rule');
});
