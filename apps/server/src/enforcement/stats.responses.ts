import { sumBy } from '#common/statistics';
import { formatIsoTime } from '#common/text';
import type { Stats } from '#contract';
import type { Count } from './stats.repository.js';

const latencyGrowth = 1.1;
const latencyPrefix = 'latency ';

export const getLatencyBucket = (ms: number): string =>
  latencyPrefix + Math.ceil(Math.log(Math.max(ms, 0.1)) / Math.log(latencyGrowth));

const sumByName = (counts: Count[], name: string): number =>
  sumBy(counts, (count) => (count.name === name ? count.amount : 0));

const countVerdicts = (counts: Count[]): Stats['totals'] => ({
  allow: sumByName(counts, 'allow'),
  ask: sumByName(counts, 'ask'),
  deny: sumByName(counts, 'deny'),
});

function computeLatencies(counts: Count[]): Stats['latency_ms'] {
  const buckets = counts
    .filter(({ name }) => name.startsWith(latencyPrefix))
    .map((count) => ({ ...count, step: Number(count.name.slice(latencyPrefix.length)) }))
    .sort((one, other) => one.step - other.step);
  const computeQuantile = (fraction: number): number | null => {
    let remaining = sumBy(buckets, ({ amount }) => amount) * fraction;
    const bucket = buckets.find(({ amount }) => (remaining -= amount) <= 0);
    return bucket ? Number((latencyGrowth ** bucket.step).toPrecision(3)) : null;
  };
  return { p50: computeQuantile(0.5), p95: computeQuantile(0.95), p99: computeQuantile(0.99) };
}

export const toStatsResponse = (counts: Count[], starts: number[], stepMinutes: number): Stats => ({
  step_seconds: stepMinutes * 60,
  steps: starts.map((start) => ({
    at: formatIsoTime(start * 60_000),
    ...countVerdicts(counts.filter(({ minute }) => minute === start)),
  })),
  totals: countVerdicts(counts),
  latency_ms: computeLatencies(counts),
  jev: {
    answered: sumByName(counts, 'jev_answered'),
    failed: sumByName(counts, 'jev_failed'),
    input_tokens: sumByName(counts, 'jev_tokens'),
  },
});
