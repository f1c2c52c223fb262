import type { ErrorCost, RouteReport, RouteTally } from '#contract';
import { computeWilsonInterval } from '#kernel';

/** The number of classifications with these field values. */
export interface RouteCount {
  error_cost: ErrorCost;
  proceeded: boolean;
  /** Whether the recorded route equals the recommended one; null until a route is recorded. */
  agreed: boolean | null;
  count: number;
}

/** Two-sided, 95%. */
const intervalZ = 1.96;

export function buildRouteReport(counts: RouteCount[]): RouteReport {
  const summarizeCost = (cost: ErrorCost): RouteTally =>
    summarizeCounts(counts.filter(({ error_cost }) => error_cost === cost));
  const by_error_cost = {
    low: summarizeCost('low'),
    medium: summarizeCost('medium'),
    high: summarizeCost('high'),
  };
  return { ...summarizeCounts(counts), by_error_cost };
}

function summarizeCounts(counts: RouteCount[]): RouteTally {
  const countWhere = (matches: (row: RouteCount) => boolean): number =>
    counts.filter(matches).reduce((all, { count }) => all + count, 0);
  const total = countWhere(({ proceeded, agreed }) => proceeded && agreed !== null);
  const wrong = countWhere(({ proceeded, agreed }) => proceeded && agreed === false);
  const [low, high] = computeWilsonInterval(wrong, total, intervalZ);
  return {
    classified: countWhere(() => true),
    proceeded: countWhere(({ proceeded }) => proceeded),
    labelled: countWhere(({ agreed }) => agreed !== null),
    false_proceed: total === 0 ? null : { wrong, total, rate: wrong / total, low, high },
  };
}
