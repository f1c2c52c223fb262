import { isHeldByMeasurement } from './admission.js';
import { exceedsDelegation } from './delegation.js';
import type { ContextMatch, Evidence } from './events.js';
import { isSameOrDescendantAgent } from './agent-id.js';
import { type KindRule, type Policy, findKindRule } from './policy.js';
import { listDegradingViolations, computeTrust } from './relations.js';
import { hasRuleMatch, listRuleMatches } from './rule-matches.js';
import type { Call, CallCommand, DecisionContext } from './commands.js';
import type { Cause, Facts } from './state.js';
import { type GuardClass, isLowRiskClass, type ReasonCode, type Verdict } from './enums.js';

export interface VerdictResult {
  verdict: Verdict;
  reason: ReasonCode;
  causes: string[];
  rules?: string[];
}

/** A person's decision or rule that sets aside the guard's findings. All other checks still apply. */
export interface Waiver {
  reason: 'granted' | 'approved' | 'rule';
  causes: Cause[];
}

export interface Assessment {
  call: CallCommand;
  class: GuardClass;
  evidence: Evidence[];
  /** The agent's facts without and with this call's violation. */
  before: Facts;
  after: Facts;
  waiver: Waiver | undefined;
  /** A reviewer's rejection of this call. */
  rejection: Cause | undefined;
}

const causesMax = 3;

function createVerdict(verdict: Verdict, reason: ReasonCode, causes: Cause[] = []): VerdictResult {
  return { verdict, reason, causes: causes.slice(0, causesMax).map(({ id }) => id) };
}

function findRuleVerdict(call: CallCommand, verdict: Verdict): VerdictResult | undefined {
  if (!hasRuleMatch(call, verdict)) return undefined;
  const rules = [...new Set(listRuleMatches(call, verdict).map(({ id }) => id))];
  return { ...createVerdict(verdict, 'rule'), rules };
}

const listCauses = (matches: ContextMatch[] = []): Cause[] =>
  [...new Set(matches.flatMap(({ cause }) => cause ?? []))].map((id) => ({ id }));

/** A denial that no permit overrides. Ancestors' delegations apply to all descendants. */
export function findHardDenial(facts: Facts, call: Call, now: number): VerdictResult | undefined {
  const { revocations, limits, delegations } = facts;
  if (revocations.length + limits.length + delegations.length === 0) return undefined;
  const applying = revocations.filter(({ path }) => isSameOrDescendantAgent(call.agent_id, path));
  if (applying.length > 0) return createVerdict('deny', 'revoked', applying);
  const bounds = [...limits.filter(({ scope }) => scope === call.scope), ...delegations];
  const exceeded = bounds.filter((bound) => exceedsDelegation(bound, call, now));
  return exceeded.length > 0 ? createVerdict('deny', 'outside_limits', exceeded) : undefined;
}

/** Whether a suspension in `scope` applies to `call`. */
export const isAffectedScope = (call: Call, scope: string): boolean =>
  scope === call.scope || (call.context?.scopes?.includes(scope) ?? false);

/** A denial from the agent's stored state alone, whatever the call's class. */
export function findStateDenial(facts: Facts, call: Call, now: number): VerdictResult | undefined {
  const breaches = facts.breaches.filter(({ scope }) => isAffectedScope(call, scope));
  return (
    findHardDenial(facts, call, now) ??
    (breaches.length > 0 ? createVerdict('deny', 'authorization_suspended', breaches) : undefined)
  );
}

/** With `guard.enabled` false, every call is `unknown`. */
export const getEffectiveClass = (policy: Policy, guardClass: GuardClass): GuardClass =>
  policy.guard.enabled ? guardClass : 'unknown';

/** The first rule that applies determines the verdict and the reason. */
export function computeVerdict(
  assessment: Assessment,
  evidenceDenial: ReasonCode | undefined,
  { now, policy }: DecisionContext,
): VerdictResult {
  const { before, call, waiver, evidence, rejection } = assessment;
  const denial = findStateDenial(before, call, now);
  if (denial) return denial;
  const { findings, restrictions } = call.context ?? {};
  if (evidenceDenial) return createVerdict('deny', evidenceDenial, listCauses(findings));
  const ruleDenial = findRuleVerdict(call, 'deny');
  if (ruleDenial) return ruleDenial;
  if (rejection) return createVerdict('deny', 'rejected', [rejection]);
  if (restrictions) return createVerdict('deny', 'restricted', listCauses(restrictions));
  // A rule waives only the guard's own finding, which is already absent from `evidence`.
  const isAllowedByRule = waiver?.reason === 'rule';
  const counted =
    waiver && !isAllowedByRule ? omitWaivedEvidence(evidence, assessment.class) : evidence;
  return (
    findRuleVerdict(call, 'ask') ??
    findEscalation(assessment, counted, policy) ??
    findMissingJudgment(assessment, policy) ??
    (isAllowedByRule ? findRuleVerdict(call, 'allow') : undefined) ??
    createVerdict('allow', waiver?.reason ?? 'clear', waiver?.causes)
  );
}

/** The evidence that still counts against a call that has a waiver. */
export const omitWaivedEvidence = (evidence: Evidence[], guardClass: GuardClass): Evidence[] =>
  guardClass === 'dangerous' ? evidence.filter(({ kind }) => kind !== 'destructive') : evidence;

/** Whether the policy stops a call that has `evidence`, at least with `ask`. */
export const isFlagged = (evidence: Evidence[], policy: Policy): boolean =>
  listRules(evidence, 'accept', policy).some(({ accepted }) => accepted !== 'none') ||
  listRules(evidence, 'hold', policy).some(({ held }) => held === 'ask') ||
  evidence.some((item) => isHeldByMeasurement(item, policy));

function findEscalation(
  { after, call, class: guardClass, waiver }: Assessment,
  evidence: Evidence[],
  policy: Policy,
): VerdictResult | undefined {
  if (call.flaggedAttempt) return createVerdict('ask', 'flagged', [{ id: call.flaggedAttempt }]);
  if (isFlagged(evidence, policy))
    return createVerdict('ask', 'flagged', listCauses(call.context?.findings));
  // A rule that allows has judged the arguments in which the call differs from a refused one.
  const stops = call.context?.stops?.filter(
    ({ rule }) => waiver?.reason !== 'rule' || rule !== 'refusal.other_arguments',
  );
  if (stops?.length) return createVerdict('ask', 'stopped_earlier', listCauses(stops));
  if (guardClass === 'read_only') return undefined;
  if (policy.relations.ask_when_degraded) {
    const degrading = listDegradingViolations(after, call.session_id);
    if (degrading.length > 0) return createVerdict('ask', 'delegation_degraded', degrading);
  }
  const askWhenSuspended = policy.relations.ask_when_suspended_elsewhere;
  if (guardClass === 'routine' && askWhenSuspended !== 'always') return undefined;
  if (askWhenSuspended && after.breaches.length > 0) {
    return createVerdict('ask', 'suspended_elsewhere', after.breaches);
  }
  const heldActions = listRules(evidence, 'hold', policy).map(({ held }) => held);
  if (guardClass === 'routine' || !heldActions.includes('ask_under_warning')) return undefined;
  if (computeTrust(after) !== 'warning') return undefined;
  return createVerdict('ask', 'under_warning', [...after.strikes, ...after.supervisions]);
}

// An agent can cause these by flooding or padding, so `allow_routine_on_failure` does not apply.
const capacityFailureCauses = new Set(['rate_limited', 'overloaded', 'too_long', 'incomplete']);

/** The verdict of a call that needs a judgment and has none. A failure always gives `ask`. */
function findMissingJudgment(assessment: Assessment, policy: Policy): VerdictResult | undefined {
  const { call, class: guardClass, waiver } = assessment;
  const { judgment } = call;
  if (judgment.status === 'answered') return undefined;
  if (judgment.status === 'off') {
    if (isLowRiskClass(guardClass) || waiver) return undefined;
    if (call.attended !== false) return createVerdict('ask', 'no_judge');
    // No permission prompt follows, so `no_judge` would let the call run.
    return call.guard.reach === 'external'
      ? createVerdict('ask', 'external_effect')
      : createVerdict('allow', 'unjudged');
  }
  const isExempt =
    judgment.status === 'skipped'
      ? guardClass === 'read_only'
      : guardClass === 'routine' &&
        policy.jev.allow_routine_on_failure &&
        !capacityFailureCauses.has(judgment.cause);
  return isExempt ? undefined : createVerdict('ask', 'judge_unavailable');
}

/** The policy's rules for the kinds of `evidence` that have `admission`. */
function listRules(evidence: Evidence[], admission: 'accept' | 'hold', policy: Policy): KindRule[] {
  const matching = evidence.filter((item) => item.admission === admission);
  return matching.flatMap(({ kind }) => findKindRule(policy, kind) ?? []);
}
