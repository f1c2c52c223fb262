/** A predicted probability, and whether the prediction was correct. */
export interface Observation {
  confidence: number;
  correct: boolean;
  /** Number of identical observations. Default 1. */
  count?: number;
}

/** Confidences in [`from`, `to`). The last bin also includes `to`. */
interface Bin {
  from: number;
  to: number;
  count: number;
  confidence: number;
  accuracy: number;
}

export interface Calibration {
  /** Mean absolute difference of confidence and accuracy per bin, weighted by `count`. */
  expected_error: number;
  /** The non-empty bins, in ascending order. */
  diagram: Bin[];
}

const binCount = 10;

/** Reliability diagram and expected calibration error. Null if the total count is 0. */
export function computeCalibration(observations: Iterable<Observation>): Calibration | null {
  const sums = Array.from({ length: binCount }, () => ({ count: 0, claimed: 0, right: 0 }));
  let total = 0;
  for (const { confidence, correct, count = 1 } of observations) {
    if (!(confidence >= 0 && confidence <= 1)) {
      throw new RangeError(`confidence: expected 0 to 1, not ${confidence}`);
    }
    const sum = sums[Math.min(binCount - 1, Math.floor(confidence * binCount))]!;
    sum.count += count;
    sum.claimed += confidence * count;
    if (correct) sum.right += count;
    total += count;
  }
  if (total === 0) return null;
  const totalError = sums.reduce((sum, { claimed, right }) => sum + Math.abs(claimed - right), 0);
  const diagram = sums
    .map(({ count, claimed, right }, index) => ({
      from: index / binCount,
      to: (index + 1) / binCount,
      count,
      confidence: claimed / count,
      accuracy: right / count,
    }))
    .filter(({ count }) => count > 0);
  return { expected_error: totalError / total, diagram };
}

export const sumBy = <Item>(items: Item[], getValue: (item: Item) => number): number =>
  items.reduce((sum, item) => sum + getValue(item), 0);
