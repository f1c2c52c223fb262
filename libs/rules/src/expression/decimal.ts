import Big from 'big.js';

export const decimalMethods = {
  '+': 'plus',
  '-': 'minus',
  '*': 'times',
  '/': 'div',
  '%': 'mod',
} as const;

const scale = 1e6;

/** Whether `value` is a whole number of millionths, small enough for exact sums. */
const isScalable = (value: number): boolean =>
  Math.abs(value) < 1e9 && Math.round(value * scale) / scale === value;

/** Decimal addition, so that 0.1 + 0.2 is 0.3. */
export function addDecimals(left: number, right: number): number {
  if (isScalable(left) && isScalable(right))
    return (Math.round(left * scale) + Math.round(right * scale)) / scale;
  return new Big(left).plus(right).toNumber();
}
