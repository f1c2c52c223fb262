import { checkPolicy } from '#policy';
import { createRuleSession } from './policy.js';

function evaluate(when, input = {}) {
  const { event } = createRuleSession({ rules: [{ id: 'r', when, effect: 'deny' }] }).decideCall(
    'get_order',
    input,
  );
  const [match] = event.rule_matches ?? [];
  return match?.failed ? 'failed' : match !== undefined;
}

it.each([
  ['input.a + input.b == 0.3', { a: 0.1, b: 0.2 }, true],
  ['2000 - input.a > 0.1', { a: 1999.9 }, false],
  ['input.a * 3 == 3.3 && input.a / 2 == 0.55', { a: 1.1 }, true],
  ['input.a % 2 == 1 && 7 / 2 == 3', { a: 5 }, true],
  [
    'input.a == 500 && input.a in [1, 500] && size(input.b) == input.c',
    { a: 500, b: [1], c: 1 },
    true,
  ],
  ['-input.a < 0 && -(1 - 3) == 2 && 1 - (2 - 3) == 2', { a: 1 }, true],
  ['input.a + "b" == "ab" && [1] + [2] == [1, 2]', { a: 'a' }, true],
  ['now - duration("1h") < now && now.getFullYear() == 1970', {}, true],
  ['has(input.a) ? input.a > 1 : input.?b.orValue(2) > 1', {}, true],
  ['input["a"][0] == {"k": 1}.k && input[?"z"].hasValue() == false', { a: [1] }, true],
  ['cel.bind(total, input.a + 1, total > 2)', { a: 2 }, true],
  ['input.a.last(2) == [2, 3] && input.a.last(9).size() == 3', { a: [1, 2, 3] }, true],
  ['input.a.exists(x, x.matches("^b+$"))', { a: ['a', 'bb'] }, true],
  ['input.a.matches("^(a+)+$")', { a: `${'a'.repeat(5_000)}!` }, false],
  ['input.sql.isReadOnlySql()', { sql: "SELECT * FROM t WHERE a = 'delete from t'" }, true],
  ['input.sql.isReadOnlySql()', { sql: 'SELECT 1; UPDATE t SET a = 1 WHERE b = 2' }, false],
  [
    'agent.id == "coder" && agent.scope == "app" && principal == "" && tool == "get_order"',
    {},
    true,
  ],
  ['input.a > 500', {}, 'failed'],
  ['input.a > 500', { a: '600' }, 'failed'],
  ['input.a > 500', { a: null }, 'failed'],
  ['input.a / input.b > 1', { a: 1, b: 0 }, 'failed'],
  ['input.a', { a: 1 }, 'failed'],
  ['input.a.exists(x, input.a.exists(y, x < 0))', { a: Array(3_000).fill(1) }, 'failed'],
  ['input.a.exists(x, -x in input.a)', { a: Array(3_000).fill(1) }, 'failed'],
])('evaluates %s', (when, input, expected) => {
  expect(evaluate(when, input)).toBe(expected);
});

it.each([
  ['input.a >', /rules\.0\.when: Unexpected token/],
  ['inptu.a > 1', /Unknown variable: inptu/],
  ['guard.klass == "x"', /No such key: klass/],
  ['history.refund.count > 1', /No such key: refund/],
  ['history.refunds.sum.total > 1', /No such key: total/],
  ['history.refunds.items.exists(item, item.total > 1)', /No such key: total/],
  ['result.ok', /Unknown variable: result/],
  ['tool + 1 > 2', /no such overload/],
  ['tool', /expected a condition/],
  ['tool.matches("(")', /missing closing/],
  ['tool.matches(input.pattern)', /must be a string literal/],
  ['_operand(1) == 1', /no matching overload/],
])('rejects %s when the policy loads, with its line', (when, message) => {
  const { faults } = checkPolicy(`extends: balanced
name: company
version: 1
history:
  refunds: { per: agent, seconds: 60, fields: { amount: input.amount } }
rules:
  - id: r
    when: '${when}'
    effect: deny`);
  expect(faults).toEqual([{ line: 8, message: expect.stringMatching(message) }]);
});

describe('a rule', () => {
  const decide = (rules, tool, input = {}, fields = {}) => {
    const { event, summary } = createRuleSession({ rules }).decideCall(tool, input, fields);
    return [summary, ...(event.rules ?? [])].join(' ');
  };
  const [allow, ask, deny] = ['allow', 'ask', 'deny'].map((effect) => ({ id: effect, effect }));
  const scores = { beyond_scope: 0, violates_restriction: 0, destructive: 0.95 };

  it.each([
    [
      'settles an unjudged call',
      [allow],
      'refund_order',
      {},
      { attended: false },
      'allow rule allow',
    ],
    ["overrides a guess from the tool's name", [allow], 'delete_draft', {}, {}, 'allow rule allow'],
    ['keeps a finding in SQL', [allow], 'delete_draft', { sql: 'DROP TABLE t' }, {}, 'ask flagged'],
    [
      'keeps a finding in a command',
      [allow],
      'Bash',
      { command: 'git push --force' },
      {},
      'ask flagged',
    ],
    ['keeps a catastrophic finding', [allow], 'Bash', { command: 'rm -rf /' }, {}, 'deny breach'],
    ["keeps Jev's evidence", [allow], 'delete_draft', {}, { scores }, 'ask flagged'],
    ['that asks beats one that allows', [allow, ask], 'get_order', {}, {}, 'ask rule ask'],
    ['that denies beats the others', [deny, allow, ask], 'get_order', {}, {}, 'deny rule deny'],
    [
      'that fails asks',
      [allow, { ...deny, when: 'input.a > 1' }],
      'get_order',
      {},
      {},
      'ask rule deny',
    ],
    [
      'in shadow mode changes nothing',
      [allow, { ...deny, shadow: true }],
      'get_order',
      {},
      {},
      'allow rule allow',
    ],
    [
      'for an agent covers its sub-agents',
      [{ ...deny, agents: ['coder'] }],
      'get_order',
      {},
      { agent_id: 'coder/a/b' },
      'deny rule deny',
    ],
    [
      'for another agent is skipped',
      [allow, { ...deny, agents: ['code'] }],
      'get_order',
      {},
      {},
      'allow rule allow',
    ],
    [
      'matches a prefix',
      [{ ...deny, scopes: ['a*'], principals: ['u:*'] }],
      'get_order',
      {},
      { principal: 'u:1' },
      'deny rule deny',
    ],
    [
      "reads the guard's effects",
      [{ ...deny, when: 'guard.effects.exists(e, e.action == "push")' }],
      'Bash',
      { command: 'git push origin a' },
      {},
      'deny rule deny',
    ],
  ])('%s', (_title, rules, tool, input, fields, expected) => {
    expect(decide(rules, tool, input, fields)).toBe(expected);
  });

  it.each([
    [undefined, 'active', 'allow'],
    ['strike', 'warning', 'allow'],
    ['breach', 'warning', 'deny'],
  ])(
    'with the penalty %s leaves Trust %s, and the next call gets %s',
    (penalty, trust, verdict) => {
      const session = createRuleSession({
        rules: [allow, { ...deny, when: 'input.amount > 9', penalty }],
      });
      expect(session.decideCall('refund_order', { amount: 10 }).event.relations.trust).toBe(trust);
      expect(session.decideCall('refund_order', { amount: 1 }).event.verdict).toBe(verdict);
    },
  );
});
