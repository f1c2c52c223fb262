import { Environment } from '@marcbachmann/cel-js';
import Big from 'big.js';
import { RE2JS } from 're2js';
import { isReadOnlySql } from '#guard';
import { chargeForText, consumeBudget } from './budget.js';
import { decimalMethods } from './decimal.js';

const options = {
  homogeneousAggregateLiterals: false,
  enableOptionalTypes: true,
  limits: { maxAstNodes: 4_000, maxDepth: 100 },
};

export const isArithmeticOperator = (operator: string): boolean =>
  Object.hasOwn(decimalMethods, operator);

/** Only literal patterns are compiled, so a policy bounds this cache. */
const patterns = new Map<string, RE2JS>();

export const compilePattern = (pattern: string): RE2JS =>
  patterns.getOrInsertComputed(pattern, () => RE2JS.compile(pattern));

function createBaseEnvironment(unlistedVariablesAreDyn: boolean): Environment {
  return new Environment({ ...options, unlistedVariablesAreDyn })
    .registerFunction(
      'string.isReadOnlySql(): bool',
      (text: string) => (consumeBudget(text.length), isReadOnlySql(text)),
    )
    .registerFunction('list<T>.last(int): list<T>', (items: unknown[], count: bigint) =>
      items.slice(Math.max(items.length - Number(count), 0)),
    );
}

/** Type-checks an expression as its author wrote it. It evaluates nothing. */
export function createCheckEnvironment(): Environment {
  const environment = createBaseEnvironment(false);
  const signatures = Object.keys(decimalMethods).flatMap((operator) => [
    `double ${operator} int: double`,
    `int ${operator} double: double`,
  ]);
  for (const signature of [...signatures, 'double % double: double'])
    environment.registerOperator(signature, () => 0);
  return environment;
}

/** Charges the budget for one pass over `value`, at `itemCost` for each item of a list or map. */
function chargeFor(value: unknown, itemCost: number): unknown {
  if (typeof value === 'string') chargeForText(value);
  else if (Array.isArray(value)) consumeBudget(value.length * itemCost);
  else if (typeof value === 'object' && value !== null)
    consumeBudget(Object.keys(value).length * itemCost);
  return value;
}

/** Evaluates what `instrumentExpression` produced. */
export function createRuntimeEnvironment(): Environment {
  const environment = createBaseEnvironment(true)
    .registerType('Decimal', Big)
    .registerFunction('_charge(dyn, double): dyn', chargeFor)
    .registerFunction('_operand(dyn): dyn', (value: unknown) =>
      typeof value === 'number' ? new Big(value) : chargeFor(value, 1),
    )
    .registerFunction('_matches(string, string): bool', (text: string, pattern: string) => {
      consumeBudget(text.length);
      return compilePattern(pattern).test(text);
    });
  for (const [operator, method] of Object.entries(decimalMethods)) {
    const compute = (left: Big | bigint, right: Big | bigint): number =>
      new Big(left)[method](right).toNumber();
    for (const operands of ['Decimal ? Decimal', 'Decimal ? int', 'int ? Decimal'])
      environment.registerOperator(`${operands.replace('?', operator)}: double`, compute);
  }
  return environment;
}
