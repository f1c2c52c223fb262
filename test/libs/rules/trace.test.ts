import { MemoryContext } from '#context';
import { initialGlobalState } from '#kernel';
import { parsePolicy } from '#policy';
import { evaluateRules } from '#rules';
import { formatPolicy } from './policy.js';

function getTrace(when, input) {
  const policy = parsePolicy(formatPolicy({ rules: [{ id: 'r', when, effect: 'deny' }] }), 'p');
  const call = { agent_id: 'a', session_id: 's', scope: 'app', tool: 'log_in', guard: {} };
  const context = new MemoryContext().begin(0);
  const source = { policy, globalState: initialGlobalState, context, now: 0 };
  return evaluateRules(call, input, [], source).traces[0];
}

it.each([
  ['{"a": true}[input.password]', 'hunter987654321'],
  ['bool(input.password)', 'hunter987654321'],
  ['duration(input.password) > duration("1h")', 'hunter987654321'],
  ['input.password > 5', 987654321],
])('keeps a password out of the trace of %s', (when, password) =>
  expect(JSON.stringify(getTrace(when, { password }))).not.toContain('987654321'),
);

it.each([
  [{}, { error: 'No such key: amount' }],
  [{ amount: '6' }, { error: 'no such overload: dyn<string> > int' }],
  [{ amount: 6 }, { values: { 'input.amount': 6 } }],
])('explains a match for %j', (input, expected) =>
  expect(getTrace('input.amount > 5', input)).toMatchObject(expected),
);
