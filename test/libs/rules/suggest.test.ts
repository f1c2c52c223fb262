import { suggestRules } from '#rules';

const decision = { agent_id: 'coder', scope: 'app', tool: 'pay', reason: 'no_judge', guard: {} };

const suggestConditions = (createInput) =>
  suggestRules([1, 2, 3].map((n) => ({ decision, input: createInput(n), isApproved: true }))).map(
    ({ rule }) => rule.when,
  );

it('bounds the arguments inside an object', () => {
  expect(suggestConditions((amount) => ({ in: { amount } }))).toEqual([
    'input["in"].amount > 0 && input["in"].amount <= 3 && input["in"].all(name, name in ["amount"]) && input.all(name, name in ["in"])',
  ]);
});

it('compares no argument with a redacted value', () => {
  expect(suggestConditions(() => ({ password: '[REDACTED]' }))).toEqual([
    'input.all(name, name in ["password"])',
  ]);
  expect(suggestConditions(() => ({ command: 'login --token [REDACTED]' }))).toEqual([]);
});
