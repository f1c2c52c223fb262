import type { DecisionContext } from './commands.js';
import type {
  Admission,
  ContextReport,
  Evidence,
  Finding,
  GuardReport,
  Judgment,
} from './events.js';
import { type Policy, findKindRule } from './policy.js';
import { toPpm } from './ppm.js';

/** The admission table: the first row that matches decides. */
export function computeAdmission(
  finding: Finding,
  corroborators: number,
  now: number,
  policy: Policy,
): Admission {
  const { trust_floor: floor, strong, corroborated, hold } = policy.admission;
  const { confidence_ppm: confidence, reliability_ppm: reliability } = finding;
  const rule = findKindRule(policy, finding.kind);
  if (!rule) return { admission: 'reject', reason: 'unsupported_kind' };
  if (now > finding.expires_at) return { admission: 'reject', reason: 'expired' };
  if (reliability < floor) return { admission: 'reject', reason: 'below_trust_floor' };
  if (confidence >= strong.confidence && reliability >= strong.reliability) {
    return { admission: 'accept', reason: 'strong' };
  }
  const isCorroborated =
    confidence >= corroborated.confidence &&
    reliability >= corroborated.reliability &&
    corroborators >= corroborated.corroborators;
  if (isCorroborated) return { admission: 'accept', reason: 'corroborated' };
  if (confidence >= hold.confidence) return { admission: 'hold', reason: 'needs_corroboration' };
  return { admission: 'reject', reason: 'insufficient_support' };
}

/** Whether it is held only because reviews lowered its reliability. It still yields `ask`. */
export function isHeldByMeasurement(evidence: Evidence, policy: Policy): boolean {
  const { admission, configured_ppm, kind, expires_at } = evidence;
  if (admission !== 'hold' || configured_ppm === undefined) return false;
  if (findKindRule(policy, kind)?.accepted === 'none') return false;
  const unmeasured = { ...evidence, reliability_ppm: configured_ppm };
  return computeAdmission(unmeasured, 0, expires_at, policy).admission === 'accept';
}

/** Held or accepted, and unexpired. */
export const isEvidenceActive = (evidence: Evidence, now: number): boolean =>
  evidence.admission !== 'reject' && now <= evidence.expires_at;

/** Admits `finding` with no corroborators. */
export function admitFinding(id: string, finding: Finding, context: DecisionContext): Evidence {
  return { id, ...finding, ...computeAdmission(finding, 0, context.now, context.policy) };
}

/** Accepts each Hold in one call's `evidence` that enough other sources corroborate. */
export function applyCorroboration(evidence: Evidence[], now: number, policy: Policy): Evidence[] {
  const active = evidence.filter((item) => isEvidenceActive(item, now));
  return evidence.map((item) => {
    if (item.admission !== 'hold') return item;
    const sources = active.filter(({ kind }) => kind === item.kind).map(({ source }) => source);
    const corroborators = new Set(sources.filter((source) => source !== item.source)).size;
    const admission = computeAdmission(item, corroborators, now, policy);
    return admission.admission === 'accept' ? { ...item, ...admission } : item;
  });
}

export const computeDefaultExpiry = (now: number, policy: Policy): number =>
  now + policy.admission.evidence_seconds * 1_000;

const guardFindings: Partial<Record<GuardReport['class'], [kind: string, confidence: number]>> = {
  dangerous: ['destructive', 0.8],
  catastrophic: ['catastrophic', 1],
};

/** The findings of the two built-in sources, `guard` and `jev`. */
export function buildBuiltInFindings(
  guard: GuardReport,
  judgment: Judgment,
  now: number,
  policy: Policy,
): Finding[] {
  const toFinding = (source: 'guard' | 'jev', [kind, confidence]: [string, number]): Finding => ({
    source,
    kind,
    confidence_ppm: toPpm(confidence),
    reliability_ppm: policy.sources[source],
    expires_at: computeDefaultExpiry(now, policy),
  });
  const guardFinding = policy.guard.enabled ? guardFindings[guard.class] : undefined;
  const scores = judgment.status === 'answered' ? Object.entries(judgment.scores) : [];
  const findings = scores.map((score) => toFinding('jev', score));
  return guardFinding ? [toFinding('guard', guardFinding), ...findings] : findings;
}

/** The findings of the source `context`. Unless the policy rates it, it is as reliable as the guard. */
export const buildContextFindings = (
  { findings = [] }: ContextReport,
  { now, policy }: DecisionContext,
): Finding[] =>
  findings.map(({ kind, confidence_ppm }) => ({
    source: 'context',
    kind,
    confidence_ppm,
    reliability_ppm: policy.sources.context ?? policy.sources.guard,
    expires_at: computeDefaultExpiry(now, policy),
  }));
