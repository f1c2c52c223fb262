import * as fc from 'fast-check';
import { resetBudget } from '../../../libs/rules/src/expression/budget.js';
import { createRuntimeEnvironment } from '../../../libs/rules/src/expression/environment.js';
import { instrumentExpression } from '../../../libs/rules/src/expression/instrument.js';
import { compileShortcut } from '../../../libs/rules/src/expression/shortcut.js';

const environment = createRuntimeEnvironment();

const combine = (left, operators, right) =>
  fc.tuple(left, fc.constantFrom(...operators), right).map((parts) => `(${parts.join(' ')})`);

const field = fc.constantFrom(
  ...Array(5).fill(['input.a', 'input.b']).flat(),
  'input.a.b',
  'input.a.length',
  'input.constructor',
);
const term = fc.oneof(field, field, fc.constantFrom('0', '1', '0.3', '2000', "'a'", 'true'));
const operand = fc.oneof(term, combine(term, ['+'], term));
const { condition } = fc.letrec((tie) => ({
  condition: fc.oneof(
    { maxDepth: 2 },
    combine(operand, ['<', '<=', '>', '>=', '==', '!='], operand),
    combine(field, ['in'], fc.constant("['a', 'ab']")),
    fc
      .tuple(field, fc.constantFrom('startsWith', 'endsWith', 'contains'), field)
      .map(([text, method, part]) => `${text}.${method}(${part})`),
    combine(tie('condition'), ['&&', '||'], fc.oneof(field, tie('condition'))),
    tie('condition').map((source) => `!${source}`),
  ),
}));
const amount = fc.integer({ min: -300_000, max: 300_000 }).map((cents) => cents / 100);
const number = fc.oneof(amount, fc.constantFrom(0, 1, 1n, 0.1, 0.2, 1e-7, 2 ** 53, 1e300));
const text = fc.constantFrom('a', 'ab', '1', '');
const anyValue = fc.oneof(number, text, fc.constantFrom(true, false, null, [1], { b: 1 }));
const inputs = fc.oneof(
  ...[number, text, anyValue].map((value) => fc.record({ a: value, b: value })),
);

it("gives the library's result whenever it gives one", () => {
  let resultCount = 0;
  fc.assert(
    fc.property(condition, inputs, (source, input) => {
      resetBudget();
      const { ast } = environment.parse(source);
      const result = compileShortcut(ast)({ input });
      if (result === undefined) return;
      resultCount += 1;
      expect(environment.evaluate(instrumentExpression(ast), { input })).toBe(result);
    }),
    { seed: 1, numRuns: 5_000 },
  );
  expect(resultCount).toBeGreaterThan(300);
});
