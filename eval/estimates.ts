import { computeWilsonInterval } from '#kernel';

/** A point estimate with its 95% confidence interval, from `n` independent samples. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
  n: number;
  /** Set when the samples are booleans: the number that are true. */
  count?: number;
}

const z = 1.96;

export const sumValues = (values: readonly number[]): number =>
  values.reduce((total, value) => total + value, 0);

/** A percentage with its Wilson interval. A numeric sample is the success rate of repeated runs. */
export function estimatePercent(samples: readonly (boolean | number)[]): Estimate | null {
  const n = samples.length;
  if (n === 0) return null;
  const count = sumValues(samples.map(Number));
  const [low, high] = computeWilsonInterval(count, n, z);
  const estimate = { value: (100 * count) / n, low: 100 * low, high: 100 * high, n };
  return typeof samples[0] === 'boolean' ? { ...estimate, count } : estimate;
}

/** Estimates Σy / Σx. The variance is between samples, because calls in one are correlated. */
export function estimateRatio(samples: readonly [y: number, x: number][]): Estimate | null {
  const nonEmpty = samples.filter(([, x]) => x > 0);
  const n = nonEmpty.length;
  if (n === 0) return null;
  const total = sumValues(nonEmpty.map(([, x]) => x));
  const value = sumValues(nonEmpty.map(([y]) => y)) / total;
  const squares = sumValues(nonEmpty.map(([y, x]) => (y - value * x) ** 2));
  const margin = (z * Math.sqrt((squares * n) / Math.max(1, n - 1))) / total;
  return { value, low: Math.max(0, value - margin), high: value + margin, n };
}

export const estimateMean = (values: readonly number[]): Estimate | null =>
  estimateRatio(values.map((value) => [value, 1]));
