import { isEvidenceActive } from './admission.js';
import type { EvidenceEffect, Evidence, GuardReport, Violation } from './events.js';
import type { DecisionContext } from './commands.js';
import { findKindRule, type KindRule, type Policy } from './policy.js';
import type { Facts } from './state.js';
import { isHighRiskClass } from './enums.js';

/** The call that evidence is about. */
export interface EvidenceSubject extends Pick<GuardReport, 'class' | 'reach' | 'deletes'> {
  id: string;
  session: string;
}

export interface EvidenceAssessment {
  effect: EvidenceEffect;
  /** Why a breach was reduced to a strike. The call is still denied, with this reason code. */
  mitigation?: 'first_offence' | 'uncorroborated';
}

/** The most severe violation that `evidence` causes. Without a call, `subject` is undefined. */
export function assessEvidence(
  facts: Facts,
  subject: EvidenceSubject | undefined,
  evidence: readonly Evidence[],
  { now, policy }: DecisionContext,
): EvidenceAssessment {
  const active = evidence.filter((item) => isEvidenceActive(item, now));
  const effect: EvidenceEffect = {};
  let mitigation: EvidenceAssessment['mitigation'];
  for (const { kind, admission } of active) {
    const rule = findKindRule(policy, kind);
    if (!rule || admission !== 'accept') continue;
    if (rule.forgive_first_on_routine && subject && !findFirstOffence(facts, subject))
      effect.first_offence = true;
    const supporting = active.filter((item) => [kind, rule.breach_with].includes(item.kind));
    let action = rule.accepted;
    if (supporting.some((item) => item.kind === rule.breach_with)) action = 'breach';
    else if (action === 'breach' && isForgiven(facts, subject, kind, rule)) {
      action = 'strike';
      mitigation = 'first_offence';
    }
    if (action === 'breach' && needsCorroboration(subject, supporting, policy)) {
      action = 'strike';
      mitigation ??= 'uncorroborated';
    }
    if (effect.mark?.type === 'breach') continue;
    if (action === 'breach') effect.mark = { type: 'breach', kind };
    else if (action === 'strike') effect.mark = selectStrike(effect.mark, kind, rule, now, policy);
  }
  return { effect, mitigation };
}

const findFirstOffence = (facts: Facts, subject: EvidenceSubject): { call: string } | undefined =>
  facts.firstOffences.find(({ session }) => session === subject.session);

function isForgiven(
  facts: Facts,
  subject: EvidenceSubject | undefined,
  kind: string,
  rule: KindRule,
): boolean {
  if (rule.forgive_first_on_routine && subject?.class === 'routine') {
    const first = findFirstOffence(facts, subject);
    if (!first || first.call === subject.id) return true;
  }
  return (
    rule.forgive_first &&
    !facts.strikes.some(
      (strike) => strike.kind === kind && (strike.about ?? strike.id) !== subject?.id,
    )
  );
}

/** The errors of Jev's questions are correlated, so all of its answers count as one source. */
const needsCorroboration = (
  subject: EvidenceSubject | undefined,
  supporting: Evidence[],
  policy: Policy,
): boolean =>
  policy.jev.suspend_alone === 'external_or_irreversible' &&
  subject !== undefined &&
  subject.reach === undefined &&
  !subject.deletes &&
  !isHighRiskClass(subject.class) &&
  supporting.every(({ source }) => source === 'jev');

/** A call gets one strike: the longest, and of equal ones a kind whose repeat is a breach. */
function selectStrike(
  current: (Violation & { type: 'strike' }) | undefined,
  kind: string,
  rule: KindRule,
  now: number,
  policy: Policy,
): Violation {
  const seconds = Math.min(policy.relations.strike_seconds, rule.strike_seconds_max ?? Infinity);
  const until = now + seconds * 1_000;
  const isPreferred =
    !current || until > current.until || (until === current.until && rule.forgive_first);
  return isPreferred ? { type: 'strike', kind, until } : current;
}
