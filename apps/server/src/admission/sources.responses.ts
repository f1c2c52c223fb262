import { computeCalibration, sumBy } from '#common/statistics';
import type { SourceView } from '#contract';
import {
  computeAdmission,
  computeEffectiveReliability,
  computeWilsonInterval,
  fromPpm,
  isSameTally,
  type Policy,
  type Ppm,
  type SourceKey,
  type TallyKey,
  toPpm,
} from '#kernel';
import type { ActiveConfiguration } from '#ledger';
import type { CountedLabel } from './sources.repository.js';

/** The z-score of a two-sided 95% interval. */
const intervalZ = 1.96;

/** An empty `key.kind` represents every kind that has no labels. */
export function toSourceResponse(
  key: TallyKey,
  configured: Ppm,
  labels: CountedLabel[],
  { policy, globalState }: ActiveConfiguration,
): SourceView {
  const counts = globalState.tallies.find((each) => isSameTally(each, key) && each.total > 0);
  const effective = Math.min(
    ...(key.scopes ?? ['*']).map((scope) =>
      computeEffectiveReliability(key, scope, configured, globalState.tallies, policy),
    ),
  );
  return {
    source: key.source,
    kind: key.kind || null,
    model: key.model || null,
    rule: key.rule ?? null,
    scopes: key.scopes ?? null,
    configured_reliability: fromPpm(configured),
    effective_reliability: fromPpm(effective),
    can_suspend_alone: canSuspendAlone(key, effective, policy),
    recent: counts ? { correct: counts.correct, total: counts.total } : null,
    precision: computePrecision(labels),
    calibration: computeCalibration(
      labels.map((label) => ({ ...label, confidence: fromPpm(label.confidence_ppm) })),
    ),
  };
}

/** Whether a finding with confidence 1 would be accepted uncorroborated, and could be a breach. */
function canSuspendAlone(key: SourceKey, reliability_ppm: Ppm, policy: Policy): boolean {
  const certainFinding = {
    ...key,
    confidence_ppm: toPpm(1),
    reliability_ppm,
    expires_at: Infinity,
  };
  return Object.entries(policy.kinds).some(
    ([kind, { accepted, breach_with }]) =>
      (key.kind === '' || key.kind === kind) &&
      (accepted === 'breach' || breach_with !== null) &&
      computeAdmission({ ...certainFinding, kind }, 0, 0, policy).admission === 'accept',
  );
}

function computePrecision(labels: CountedLabel[]): SourceView['precision'] {
  const total = sumBy(labels, (label) => label.count);
  if (total === 0) return null;
  const correct = sumBy(labels, (label) => (label.correct ? label.count : 0));
  const [low, high] = computeWilsonInterval(correct, total, intervalZ);
  return { correct, total, value: correct / total, low, high };
}
