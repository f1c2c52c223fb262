import { parse } from 'yaml';
import { formatPolicy, refundLimit } from '../../libs/rules/policy.js';
import { formatVerdict, startService } from '../../support/service.js';

let service;
beforeEach(async () => void (service = await startService()));

const refund = (amount, fields) =>
  service.decide('shop', { tool: 'refund_order', input: { amount, currency: 'EUR' }, ...fields });
const switchPolicy = (sections, version) =>
  service.post('/v1/policies/switch', { source: formatPolicy(sections, version) });
const review = ({ decision_id }, verdict) =>
  service.post(`/v1/reviews/${decision_id}`, { verdict });

async function runBacktest(sections) {
  const response = await fetch(`${service.url}/v1/backtests`, {
    method: 'POST',
    headers: { authorization: `Bearer ${service.adminKey}` },
    body: JSON.stringify({ source: formatPolicy(sections, 9) }),
  });
  return JSON.parse((await response.text()).trim().split('\n').at(-1)).result;
}

it('backtests rules and windows, and explains a verdict with its values and counted calls', async () => {
  await switchPolicy(refundLimit, 1);
  const calls = [];
  for (const amount of [500, 500, 500, 400, 200]) {
    calls.push(await refund(amount));
    const outcome = calls.length === 1 ? 'failed' : 'executed';
    await service.post('/v1/outcomes', { decision_id: calls.at(-1).decision_id, outcome });
  }
  const denied = await refund(450);
  expect((await runBacktest(refundLimit)).decisions).toMatchObject({ total: 6, changed: 0 });
  const [small, large, daily] = refundLimit.rules;
  const stricter = [
    small,
    { ...large, when: 'input.amount == 400', reviewers: 1 },
    { ...daily, when: daily.when.replace('2000', '1100') },
  ];
  const { decisions, suspensions } = await runBacktest({ ...refundLimit, rules: stricter });
  expect(decisions.items.map(({ decision_id, to }) => [decision_id, to.decision])).toEqual(
    calls.slice(3).map(({ decision_id }) => [decision_id, 'deny']),
  );
  expect(suspensions.added).toBe(0);
  const lookups = { per: 'session', seconds: 60, status: 'executed', fields: { id: 'result.id' } };
  expect((await runBacktest({ history: { lookups }, rules: [small] })).unfilled_windows).toEqual([
    'lookups',
  ]);

  const { stdout } = await service.cli('explain', denied.decision_id);
  expect(stdout).toMatch(
    /daily: deny\n.*when history.refunds[^]*history.refunds.sum.amount = 1600\n.*input.amount = 450/,
  );
  expect(stdout.match(/counted .*refund_order/g)).toHaveLength(4);
});

it('suggests a narrow rule with its backtest, which then settles such calls', async () => {
  for (const amount of [10, 25, 40]) await review(await refund(amount), 'approve');
  await review(await refund(900), 'reject');
  const { stdout } = await service.cli('policy', 'suggest');
  expect(stdout).toContain('# 3 approvals');
  expect(stdout).toContain('Backtest over 4 decisions: 3 ask -> allow');
  await switchPolicy({ rules: parse(stdout) }, 1);
  const decideNew = async (input) => formatVerdict(await refund(0, { session_id: 'new', input }));
  expect(await decideNew({ amount: 30, currency: 'EUR' })).toBe('allow rule');
  for (const input of [{ amount: 41 }, { amount: -1 }, { currency: 'USD' }, { payee: 'other' }])
    expect(await decideNew({ amount: 30, currency: 'EUR', ...input })).not.toMatch(/allow/);
  expect((await service.cli('policy', 'suggest')).stdout).toContain('No rule follows');
});

it("lets rules read the agent's earlier record, and lengthens a repeat offender's Supervision", async () => {
  const readSupervisionMs = async () => {
    await service.override('shop', 'suspend');
    await service.override('shop', 'restore');
    const { supervision, at } = (await service.events('shop')).findLast(
      ({ type }) => type === 'repair',
    );
    return supervision.until - at;
  };
  await service.decide('shop', { tool: 'Read', input: { file_path: 'a.ts' } });
  await review(await refund(1), 'reject');
  expect([await readSupervisionMs(), await readSupervisionMs()]).toEqual([3_600_000, 7_200_000]);
  const when = 'agent.breaches + agent.rejections + agent.clean_calls > 0 && agent.age_days > 0';
  await switchPolicy({ rules: [{ id: 'record', when, effect: 'deny' }] }, 1);
  await readSupervisionMs();
  const { body } = await service.get(`/v1/decisions/${(await refund(2)).decision_id}`);
  expect(body.rule_matches[0].values).toMatchObject({
    'agent.breaches': 3,
    'agent.rejections': 1,
    'agent.clean_calls': 1,
  });
});

it('refuses a switch that replaces another policy than the one in force', async () => {
  const { digest } = (await service.get('/v1/policies/current')).body;
  const switchFrom = async (version) =>
    (
      await service.post('/v1/policies/switch', {
        source: formatPolicy({}, version),
        replaces: digest,
      })
    ).status;
  expect([await switchFrom(1), await switchFrom(2)]).toEqual([200, 409]);
});
