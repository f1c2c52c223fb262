import { matchesAny } from './agent-id.js';
import type { Finding, GuardReport, Judgment } from './events.js';
import type { Policy } from './policy.js';
import { fromPpm, type Ppm, toPpm } from './ppm.js';
import type { ReliabilityChange, ReliabilityCounts, SourceKey } from './global-state.js';
import { isSameSource, replaceTallies } from './global-state.js';
import type { DecisionContext } from './commands.js';

/** The call that a finding is about. Outside evidence has only `scope`. */
interface FindingOrigin {
  scope: string;
  guard?: GuardReport;
  judgment?: Judgment;
}

/** Only this many of the newest labels count, so that a source's reliability can recover. */
export const reliabilityWindowSize = 50;

/** The configured reliability counts as this many labels. */
const priorLabelCount = 6;
/** One-sided, 90%. */
const zScore = 1.28;

/** Returns the lower and the upper bound. */
export function computeWilsonInterval(correct: number, total: number, z: number): [number, number] {
  const center = correct + (z * z) / 2;
  const margin = z * Math.sqrt((correct * (total - correct)) / total + (z * z) / 4);
  const divisor = total + z * z;
  return [Math.max(0, (center - margin) / divisor), Math.min(1, (center + margin) / divisor)];
}

/**
 * The upper Wilson bound, clamped to [`floor`, `configured`]. Using the upper bound means that one
 * wrong label does not lower a reliable source.
 */
function computeMeasuredReliability(
  configured: Ppm,
  counts: Pick<ReliabilityCounts, 'correct' | 'total'>,
  floor: Ppm,
): Ppm {
  const correct = counts.correct + priorLabelCount * fromPpm(configured);
  const [, high] = computeWilsonInterval(correct, counts.total + priorLabelCount, zScore);
  return Math.min(configured, Math.max(floor, toPpm(high)));
}

export function getSourceKey(
  { source, kind }: Pick<Finding, 'source' | 'kind'>,
  { guard, judgment }: Omit<FindingOrigin, 'scope'> = {},
): SourceKey {
  const model = source === 'jev' && judgment?.status === 'answered' ? judgment.model : '';
  return source === 'guard' && guard?.rule
    ? { source, kind, model, rule: guard.rule }
    : { source, kind, model };
}

/** The guard is measured per rule. A built-in rule's `catastrophic` finding is never lowered. */
const isMeasurable = ({ source, kind, rule }: SourceKey, policy: Policy): boolean =>
  source !== 'guard' ||
  (kind === 'catastrophic' ? policy.guard.rules.some(({ id }) => id === rule) : rule !== undefined);

/** The reliability that admission uses in `scope`, which may be a pattern. */
export function computeEffectiveReliability(
  key: SourceKey,
  scope: string,
  configured: Ppm,
  tallies: readonly ReliabilityCounts[],
  policy: Policy,
): Ppm {
  const counts = { correct: 0, total: 0 };
  for (const tally of tallies) {
    if (!isSameSource(tally, key) || (tally.scopes && !matchesAny(scope, tally.scopes))) continue;
    counts.correct += tally.correct;
    counts.total += tally.total;
  }
  if (counts.total === 0 || !isMeasurable(key, policy)) return configured;
  return computeMeasuredReliability(configured, counts, policy.admission.trust_floor);
}

/** The changes of effective reliability that recording `updated` causes. */
export function listReliabilityChanges(
  updated: ReliabilityCounts,
  configured: Ppm,
  before: ReliabilityCounts[],
  policy: Policy,
): ReliabilityChange[] {
  const after = replaceTallies(before, [updated]);
  const related = after.filter((tally) => isSameSource(tally, updated));
  return [...new Set(related.flatMap(({ scopes }) => scopes ?? '*'))]
    .map((scope) => ({
      scope,
      from_ppm: computeEffectiveReliability(updated, scope, configured, before, policy),
      to_ppm: computeEffectiveReliability(updated, scope, configured, after, policy),
    }))
    .filter(({ from_ppm, to_ppm }) => from_ppm !== to_ppm);
}

export function applyMeasuredReliability(
  finding: Finding,
  origin: FindingOrigin,
  { policy, globalState: { tallies } }: DecisionContext,
): Finding {
  if (tallies.length === 0) return finding;
  const configured = finding.reliability_ppm;
  const key = getSourceKey(finding, origin);
  // The highest applies, so that a lowered rule cannot mask another that the call matches.
  const otherRules = key.rule === undefined ? [] : (origin.guard?.also ?? []);
  const reliability = Math.max(
    ...[key, ...otherRules.map((rule) => ({ ...key, rule }))].map((each) =>
      computeEffectiveReliability(each, origin.scope, configured, tallies, policy),
    ),
  );
  if (reliability === configured) return finding;
  return { ...finding, reliability_ppm: reliability, configured_ppm: configured };
}
