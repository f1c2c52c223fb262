import { parseJson } from '#common/json';
import { createRuleSession, refundLimit } from './policy.js';

describe('a limit of two calls', () => {
  const createLimitedSession = (...rules) =>
    createRuleSession({
      history: { calls: { per: 'agent', seconds: 60 } },
      rules: [{ id: 'limit', when: 'history.calls.count >= 2', effect: 'deny' }, ...rules],
    });
  const decideCalls = (session, count, fields) =>
    Array.from(
      { length: count },
      (_, index) => session.decideCall('frobnicate', { index }, fields).summary,
    );

  it.each([undefined, 'executed'])('counts a call left to the client once: outcome %s', (outcome) =>
    expect(decideCalls(createLimitedSession(), 3, { outcome, attended: true })).toEqual([
      'ask no_judge',
      'ask no_judge',
      'deny rule',
    ]),
  );

  it('counts a call that a person approved and that was rolled back', () => {
    const session = createLimitedSession({ id: 'confirm', effect: 'ask' });
    expect(decideCalls(session, 3, { outcome: 'rolled_back' }).at(-1)).toBe('deny rule');
  });

  it('does not count an ask that no prompt stands behind', () =>
    expect(decideCalls(createLimitedSession(), 3).at(-1)).toBe('ask no_judge'));
});

describe('a value that is used once', () => {
  function redeemAll(field, ...inputs) {
    const session = createRuleSession({
      history: { used: { per: 'agent', seconds: 60, fields: { id: `input.${field}` } } },
      rules: [
        { id: 'all', effect: 'allow' },
        {
          id: 'once',
          when: `history.used.items.exists(item, item.id == input.${field})`,
          effect: 'deny',
        },
      ],
    });
    return inputs.map(
      (json) => session.decideCall('redeem', parseJson(`{"${field}": ${json}}`)).event.verdict,
    );
  }

  it('is compared exactly if it is a long integer', () => {
    const [first, second] = ['1234567890123456789', '1234567890123456788'];
    expect(redeemAll('id', first, second, first)).toEqual(['allow', 'allow', 'deny']);
    expect(redeemAll('id', `[${first}]`, `[${first}]`)).toEqual(['allow', 'deny']);
  });

  it('asks if it was stored redacted', () => {
    const token = '"Zk8sd7Hq2LmP0x9vBn3R"';
    expect(redeemAll('approval_token', token, token)).toEqual(['allow', 'ask']);
  });
});

it.each([
  ['0.10000000000000001', 'allow'],
  ['1234567890123456789', 'deny'],
  ['123456789012345678901234567890', 'deny'],
])('reads the amount %s as a number', (amount, verdict) => {
  const input = parseJson(`{"amount": ${amount}}`);
  expect(createRuleSession(refundLimit).decideCall('refund_order', input).event.verdict).toBe(
    verdict,
  );
});

it.each(['1234567890123456789', '1e400'])('adds the approved amount %s to a sum', (amount) => {
  const rules = [{ id: 'spent', when: 'history.refunds.sum.amount > 2000', effect: 'deny' }];
  const session = createRuleSession({ ...refundLimit, rules });
  session.decideCall('refund_order', parseJson(`{"amount": ${amount}}`), { outcome: 'executed' });
  expect(session.decideCall('refund_order', { amount: 1 }).summary).toBe('deny rule');
});
