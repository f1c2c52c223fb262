import { isDeepStrictEqual } from 'node:util';
import { classifyStoredCall } from '#engine';
import { builtInRules, type CallLocation, Guard } from '#guard';
import {
  type DecisionEvent,
  type GuardClass,
  guardClasses,
  type GuardReport,
  isLowRiskClass,
  type Policy,
} from '#kernel';

export interface Reclassification {
  guard: GuardReport;
  /** False if the stored text is erased, or does not reproduce the recorded class. */
  isExact: boolean;
}

export const hasSameGuard = (one: Policy, other: Policy): boolean =>
  isDeepStrictEqual(one.guard, other.guard);

/** Classifies under `policy` the calls that were recorded under `recorded`. */
export class CallReclassifier {
  /** Undefined if the guard settings are equal: the stored report is then exact. */
  private readonly guards: { before: Guard; after: Guard } | undefined;

  constructor(
    private readonly recorded: Policy,
    private readonly policy: Policy,
    private readonly serviceLocation: CallLocation,
  ) {
    if (!hasSameGuard(recorded, policy))
      this.guards = { before: new Guard(recorded.guard), after: new Guard(policy.guard) };
  }

  reclassifyCall({ tool, guard: stored }: DecisionEvent, text?: string | null): Reclassification {
    if (!this.guards) return { guard: stored, isExact: true };
    if (text) {
      const before = classifyStoredCall(this.guards.before, { tool, text }, this.serviceLocation);
      const after = classifyStoredCall(this.guards.after, { tool, text }, this.serviceLocation);
      // Redaction, a missing workspace or another release's guard can give a different class.
      const isExact = before.class === stored.class;
      const storedRules = [stored.rule, ...(stored.also ?? [])];
      const textRules = [before.rule, ...(before.also ?? [])];
      // A rule that the text does not match came from a script's content, or from redacted text.
      const isReproduced = storedRules.every(
        (rule) => rule === undefined || textRules.includes(rule),
      );
      if (isExact && isReproduced)
        return { guard: stored.reach ? { ...after, reach: stored.reach } : after, isExact };
      const guard = applyRuleClasses(stored, this.recorded, this.policy);
      if (isDeepStrictEqual(before, after)) return { guard, isExact: false };
      const isRaised =
        getSeverity(after.class) > Math.max(getSeverity(guard.class), getSeverity(before.class));
      return { guard: isRaised || isReproduced ? after : guard, isExact: false };
    }
    return { guard: applyRuleClasses(stored, this.recorded, this.policy), isExact: false };
  }
}

const getSeverity = (guardClass: GuardClass): number => guardClasses.indexOf(guardClass);

function getRuleClass(rule: string, { guard: { reclass, rules } }: Policy): GuardClass {
  if (Object.hasOwn(reclass, rule)) return reclass[rule]!;
  return (builtInRules.get(rule) ?? rules.find(({ id }) => id === rule))?.class ?? 'unknown';
}

/** Returns `stored` with the classes that `policy` assigns to its matched rules. */
function applyRuleClasses(stored: GuardReport, recorded: Policy, policy: Policy): GuardReport {
  if (stored.rule === undefined) return stored;
  const rules = [stored.rule, ...(stored.also ?? [])];
  if (rules.every((rule) => getRuleClass(rule, recorded) === getRuleClass(rule, policy)))
    return stored;
  const [worst, ...others] = rules
    .map((rule) => {
      const [before, after] = [getRuleClass(rule, recorded), getRuleClass(rule, policy)];
      // The guard caps speculative matches, so an unchanged rule is at most `stored.class`.
      const isCapped = before === after && getSeverity(after) > getSeverity(stored.class);
      return { rule, class: isCapped ? stored.class : after };
    })
    .sort((one, other) => getSeverity(other.class) - getSeverity(one.class));
  const also = others.filter((other) => !isLowRiskClass(other.class)).map(({ rule }) => rule);
  return { ...worst!, also, ...(stored.reach && { reach: stored.reach }) };
}

const matchFields = ['id', 'program', 'words', 'flags', 'tool'] as const;

const getMatchSettings = ({ guard }: Policy): Record<string, unknown> => ({
  'guard.rules': guard.rules.map((rule) => matchFields.map((field) => rule[field])),
  'guard.protect': guard.protect,
  'guard.trusted_hosts': guard.trusted_hosts,
});

/** Changed settings that affect which rules match, and so need a call's text. */
export function listChangedMatchSettings(recorded: Policy, policy: Policy): string[] {
  const [before, after] = [getMatchSettings(recorded), getMatchSettings(policy)];
  return Object.keys(after).filter((key) => !isDeepStrictEqual(before[key], after[key]));
}
