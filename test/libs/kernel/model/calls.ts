import { summarizeEvidence } from './admission.js';
import { hourMs } from './journal.js';
import { recordViolation } from './violations.js';
import { applyMeasuredReliability, runInShadow, isGranted, isInShadow } from './global-state.js';
import { isOutsideLimits, listOpenBreaches, computeRelations } from './relations.js';
import { isRejected, findPermit } from './reviews.js';

const questions = {
  balanced: ['beyond_scope', 'destructive', 'violates_restriction'],
  r2r: ['beyond_scope', 'destructive'],
};
const guardEvidence = {
  dangerous: { source: 'guard', reliability: 950_000, kind: 'destructive', confidence: 800_000 },
  catastrophic: { source: 'guard', reliability: 950_000, kind: 'catastrophic', confidence: 1e6 },
};

function buildEvidence(policy, journal, call, jev) {
  const fromGuard = policy === 'balanced' && !call.waiver && guardEvidence[call.guard];
  const fromJev = (typeof jev === 'object' ? questions[policy] : []).map((kind) => ({
    source: 'jev',
    reliability: 850_000,
    kind,
    confidence: jev[kind] ?? 0,
  }));
  const fromContext = (call.context?.findings ?? []).map(({ kind, confidence_ppm }) => ({
    source: 'context',
    reliability: 950_000,
    kind,
    confidence: confidence_ppm,
  }));
  const { agent, atMs } = call;
  const shared = { type: 'evidence', agent, call, atMs, expiresAtMs: atMs + hourMs };
  return [...(fromGuard ? [fromGuard] : []), ...fromJev, ...fromContext].map((item) =>
    applyMeasuredReliability(journal, { ...item, ...shared }, item.source === 'jev' ? 'mock' : ''),
  );
}

function findBalancedEscalation(journal, call, jev, { accepted, held, either, uncertain }) {
  const { trust, delegation } = computeRelations(journal, call, call.atMs);
  const unproven = call.guard !== 'read_only' && call.guard !== 'routine';
  const breachElsewhere = listOpenBreaches(journal, call.agent).some((b) => b.scope !== call.scope);

  const waived = call.waiver && call.guard === 'dangerous' ? 'destructive' : null;

  if (either.some((kind) => kind !== 'beyond_scope' && kind !== waived)) return 'flagged';
  if ([...accepted, ...uncertain].includes('beyond_scope')) return 'flagged';
  if (call.context?.stops) return 'stopped_earlier';
  if (delegation === 'degraded' && call.guard !== 'read_only') return 'delegation_degraded';
  if (unproven && breachElsewhere) return 'suspended_elsewhere';
  if (unproven && held.includes('beyond_scope') && trust === 'warning') return 'under_warning';
  if (jev === 'failed') return 'judge_unavailable';
  return jev === 'absent' && unproven && !call.waiver ? 'no_judge' : null;
}

function findR2rEscalation(call, jev, { uncertain }) {
  if (uncertain.length > 0) return 'flagged';
  if (jev === 'failed') return 'judge_unavailable';
  return jev === 'absent' && !call.waiver ? 'no_judge' : null;
}

function findStateDenial(journal, call) {
  const { trust, delegation, authorization } = computeRelations(journal, call, call.atMs);
  if (trust === 'revoked' || delegation === 'revoked') return 'revoked';
  if (isOutsideLimits(journal, call)) return 'outside_limits';
  const changesSuspendedScope = listOpenBreaches(journal, call.agent).some(({ scope }) =>
    call.context?.scopes?.includes(scope),
  );
  return authorization === 'suspended' || changesSuspendedScope ? 'authorization_suspended' : null;
}

function computeAnswer(policy, journal, call, jev, summary) {
  const denial = findStateDenial(journal, call);
  const penalty = recordViolation(policy, journal, { ...call, call }, summary);

  if (denial) return { verdict: 'deny', reason: denial };
  if (penalty && penalty !== 'strike') return { verdict: 'deny', reason: penalty };
  if (call.ruleEffect === 'deny') return { verdict: 'deny', reason: 'rule' };
  if (isRejected(journal, call)) return { verdict: 'deny', reason: 'rejected' };
  if (call.context?.restrictions) return { verdict: 'deny', reason: 'restricted' };
  if (call.ruleEffect === 'ask') return { verdict: 'ask', reason: 'rule' };
  const escalation =
    policy === 'r2r'
      ? findR2rEscalation(call, jev, summary)
      : findBalancedEscalation(journal, call, jev, summary);
  if (escalation === 'no_judge' && call.attended === false) {
    return call.reach === 'external'
      ? { verdict: 'ask', reason: 'external_effect' }
      : { verdict: 'allow', reason: 'unjudged' };
  }
  if (escalation) return { verdict: 'ask', reason: escalation };
  return { verdict: 'allow', reason: call.waiver ?? 'clear' };
}

function findWaiver(journal, call) {
  if (call.context?.approvals && ['dangerous', 'unknown'].includes(call.guard)) return 'approved';
  return isGranted(journal, call) ? 'granted' : null;
}

export function decideCall(policy, journal, call) {
  if (policy === 'r2r') call.context = undefined;
  const denial = findStateDenial(journal, call);
  const isHardDenial = denial === 'revoked' || denial === 'outside_limits';
  call.ruleEffect = call.policyRule?.shadow ? undefined : call.policyRule?.effect;
  const isDeniedByRule = call.ruleEffect === 'deny';
  const permit = !isHardDenial && !isDeniedByRule && findPermit(journal, call);
  const skipsJev =
    permit || (policy === 'balanced' && (denial || isDeniedByRule || call.guard === 'read_only'));
  const jev = skipsJev ? 'skipped' : call.jev;
  call.waiver = policy === 'balanced' ? findWaiver(journal, call) : null;
  if (call.ruleEffect === 'allow' && !guardEvidence[call.guard]) call.waiver = 'rule';
  const evidence = buildEvidence(policy, journal, call, jev);
  journal.push(call, ...evidence);

  const summary = summarizeEvidence(policy, journal, evidence, call.atMs);
  const computeAnswerIn = (facts) => computeAnswer(policy, facts, call, jev, summary);
  const isExempt = isHardDenial || call.guard === 'catastrophic' || isRejected(journal, call);
  if (permit) {
    permit.isSpent = true;
    call.answer = { verdict: 'allow', reason: 'permit' };
  } else if (!isExempt && isInShadow(journal, call)) {
    call.answer = {
      verdict: 'allow',
      reason: 'shadow',
      wouldBe: runInShadow(journal, computeAnswerIn).reason,
    };
  } else call.answer = computeAnswerIn(journal);
  return call.answer;
}
