// Enum values stored in the ledger. Every later release must accept them all.
export const guardClasses = [
  'read_only',
  'routine',
  'unknown',
  'dangerous',
  'catastrophic',
] as const;
export type GuardClass = (typeof guardClasses)[number];

export const isLowRiskClass = (guardClass: GuardClass): boolean =>
  guardClass === 'read_only' || guardClass === 'routine';

export const isHighRiskClass = (guardClass: GuardClass): boolean =>
  guardClass === 'dangerous' || guardClass === 'catastrophic';

export const verdicts = ['allow', 'ask', 'deny'] as const;
export type Verdict = (typeof verdicts)[number];

export const overrideActions = ['restore', 'suspend', 'revoke', 'narrow'] as const;
export type OverrideAction = (typeof overrideActions)[number];

export const reviewVerdicts = ['approve', 'reject', 'breach'] as const;
export type ReviewVerdict = (typeof reviewVerdicts)[number];

export const outcomes = [
  'executed',
  'blocked',
  'failed',
  'rolled_back',
  'user_corrected',
  'policy_breach_confirmed',
] as const;
export type CallOutcome = (typeof outcomes)[number];

export const reasonCodes = [
  'revoked',
  'outside_limits',
  'permit',
  'authorization_suspended',
  'breach',
  'first_offence',
  'uncorroborated',
  'rejected',
  'flagged',
  'delegation_degraded',
  'suspended_elsewhere',
  'under_warning',
  'judge_unavailable',
  'no_judge',
  'granted',
  'shadow',
  'clear',
  'restricted',
  'external_effect',
  'approved',
  'unjudged',
  'rule',
  'stopped_earlier',
] as const;
export type ReasonCode = (typeof reasonCodes)[number];

export const admissions = ['accept', 'hold', 'reject'] as const;

export const admissionReasons = [
  'unsupported_kind',
  'expired',
  'below_trust_floor',
  'strong',
  'corroborated',
  'needs_corroboration',
  'insufficient_support',
  'upheld',
  'approved',
] as const;
