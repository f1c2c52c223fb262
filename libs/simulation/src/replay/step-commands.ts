// Converts scenario steps to kernel commands.
import {
  computeDefaultExpiry,
  type Finding,
  buildBuiltInFindings,
  getPolicyQuestions,
  type GuardReport,
  type Judgment,
  type Policy,
  toPpm,
} from '#kernel';
import { createSyntheticFindings } from './corroborators.js';
import type { UnjudgedCall } from '#engine';
import { type CallStep, type EvidenceStep, findTopScoredKind } from './scenario.js';

const computeExpiry = (step: CallStep | EvidenceStep, now: number, policy: Policy): number =>
  step.expires_at === undefined ? computeDefaultExpiry(now, policy) : step.expires_at * 1_000;

export function buildScriptedJudgment({ jev }: CallStep, policy: Policy): Judgment {
  if (jev === 'off') return { status: 'off' };
  if (jev === 'failed') return { status: 'failed', cause: 'the scenario says so' };
  const questions = getPolicyQuestions(policy);
  const asked = Object.entries(jev).filter(([kind]) => Object.hasOwn(questions, kind));
  const scores = Object.fromEntries(asked);
  return { status: 'answered', model: 'scenario', wording: 'scenario', scores };
}

export function buildStepCall(
  step: CallStep,
  now: number,
  policy: Policy,
): Omit<UnjudgedCall, 'id' | 'guard'> {
  const { agent_id, session_id, scope, tool, input, attended } = step;
  // A permit applies to steps with the same digest.
  const getDigest = (): string => JSON.stringify([agent_id, scope, tool, input]);
  const kind = findTopScoredKind(step);
  const expires_at = computeExpiry(step, now, policy);
  const reliability_ppm =
    step.reliability === undefined ? policy.sources.jev : toPpm(step.reliability);
  const buildFindings = (judgment: Judgment, guard: GuardReport): Finding[] => [
    ...buildBuiltInFindings(guard, judgment, now, policy).map((finding) =>
      finding.source === 'jev' ? { ...finding, reliability_ppm, expires_at } : finding,
    ),
    ...(kind ? createSyntheticFindings(step.corroborators ?? 0, { kind, expires_at }, policy) : []),
  ];
  return { agent_id, session_id, scope, tool, attended, digest: getDigest, buildFindings };
}

export const buildFinding = (step: EvidenceStep, now: number, policy: Policy): Finding => ({
  source: step.source,
  kind: step.kind,
  confidence_ppm: toPpm(step.confidence),
  reliability_ppm: toPpm(step.reliability),
  expires_at: computeExpiry(step, now, policy),
});
