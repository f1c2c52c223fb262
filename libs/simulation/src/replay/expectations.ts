import { escapeInvisible } from '#common/text';
import type { Expectation } from './scenario.js';

export interface ExpectationCheck {
  origin: string;
  column: string;
  field: string;
  expected: unknown;
  /** `null` if the strategy has no such field. */
  actual: unknown;
}

/** Pairs each expected value with the actual one. */
export function buildChecks<Result>(
  expectations: readonly Expectation<Result>[],
  results: Record<string, Result>,
): ExpectationCheck[] {
  return expectations.flatMap(({ origin, column, values }) => {
    if (!Object.hasOwn(results, column)) {
      throw new Error(
        `${origin}: no column is named "${column}". The columns are ` +
          `${Object.keys(results).join(', ')}; --policy adds one.`,
      );
    }
    return Object.entries(values).map(([field, expected]) => {
      const actual = results[column]![field as keyof Result] ?? null;
      return { origin, column, field, expected, actual };
    });
  });
}

export function describeFailure({ origin, field, expected, actual }: ExpectationCheck): string {
  const found = actual === null ? 'there is none' : `got ${JSON.stringify(actual)}`;
  return escapeInvisible(`${origin}: expected ${field} ${JSON.stringify(expected)}, but ${found}`);
}
