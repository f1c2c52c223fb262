import { defaultClientId, type TaskPolicy } from '#contract';
import { listRuleSets } from './lint.js';
import { normalizeValue, type RuleResult, selectTaskAction, type TaskPrediction } from './rules.js';

/** A range of confidence values that match the same rule. */
export interface CoverageRange extends RuleResult {
  client_id: string;
  value: TaskPrediction['value'];
  from: number;
  to: number;
}

const confidenceSteps = Array.from({ length: 21 }, (_, index) => index / 20);

/** Sweeps confidence in steps of 0.05, for each client and each value that the rules distinguish. */
export function computeCoverage(policy: TaskPolicy): CoverageRange[] {
  // A bool's confidence is that of the more probable value, so it is at least 0.5.
  const confidences = confidenceSteps.filter((step) => policy.kind !== 'bool' || step >= 0.5);
  const values = listDistinctValues(policy);
  const ranges: CoverageRange[] = [];
  for (const client_id of new Set([defaultClientId, ...Object.keys(policy.client_overrides)])) {
    for (const value of values) {
      let range: CoverageRange | undefined;
      for (const confidence of confidences) {
        const result = selectTaskAction(policy, { value, confidence, client_id });
        if (range?.reason === result.reason) range.to = confidence;
        else
          ranges.push((range = { client_id, value, from: confidence, to: confidence, ...result }));
      }
    }
  }
  return ranges;
}

function listDistinctValues(policy: TaskPolicy): TaskPrediction['value'][] {
  if (policy.kind === 'bool') return [true, false];
  const conditions = listRuleSets(policy).flatMap(({ rules }) => rules.map(({ when }) => when));
  const named = conditions.flatMap(({ value }) => (value == null ? [] : normalizeValue(value)));
  const bounds = conditions.flatMap((when) => [when.score_gte ?? [], when.score_lt ?? []].flat());
  const rest = bounds.length > 0 ? [0, ...bounds].sort((a, b) => a - b) : ['(any other)'];
  return [...new Set([...named, ...rest])];
}
