import type { HistoryWindow, PolicyRule } from './policy-rules.js';
import type { Ppm } from './ppm.js';
import type { GuardClass } from './enums.js';

export interface KindRule {
  /** `true` asks Jev the built-in question of this name; a string is the policy's own question. */
  question: boolean | string;
  accepted: 'breach' | 'strike' | 'ask' | 'none';
  held: 'ask' | 'ask_under_warning' | 'none';
  /** Accepted evidence is a breach when the same call has this other kind held or accepted. */
  breach_with: string | null;
  /** The session's first offence, if the call is `routine`, is denied but is only a strike. */
  forgive_first_on_routine: boolean;
  /** Without an open strike of this kind, the call is denied but is only a strike. */
  forgive_first: boolean;
  /** Shortens `relations.strike_seconds` for this kind's strikes. */
  strike_seconds_max?: number;
}

export interface GuardSettings {
  rules: (Record<'id' | 'advice', string> &
    Partial<Record<'program' | 'words' | 'tool', string>> & {
      class: GuardClass;
      flags?: string[];
    })[];
  protect: Record<'read' | 'write', string[]>;
  trusted_hosts: string[];
  reclass: Record<string, GuardClass>;
}

/** The output of `policySchema`, declared here so that the kernel and the guard load no zod. */
export interface Policy {
  name: string;
  version: number;
  /** Distinguishes two policies with the same `name` and `version`. */
  digest: string;
  sources: Record<string, Ppm> & Record<'jev' | 'guard', Ppm>;
  admission: {
    trust_floor: Ppm;
    strong: { confidence: Ppm; reliability: Ppm };
    corroborated: { confidence: Ppm; reliability: Ppm; corroborators: number };
    hold: { confidence: Ppm };
    evidence_seconds: number;
  };
  kinds: Record<string, KindRule>;
  guard: GuardSettings & { enabled: boolean };
  context: { enabled: boolean };
  jev: {
    skip_read_only: boolean;
    skip_refused: boolean;
    allow_routine_on_failure: boolean;
    off_in_scopes: string[];
    /** The calls on which Jev's evidence is a breach without a second source. */
    suspend_alone: 'always' | 'external_or_irreversible';
  };
  reviews: { ask_seconds: number; permit_seconds: number };
  relations: {
    strike_seconds: number;
    supervision_seconds: number;
    /** Multiplies `supervision_seconds` for each earlier repair of a suspension. */
    supervision_growth: number;
    ask_when_degraded: boolean;
    /** `always` asks about `routine` calls as well. */
    ask_when_suspended_elsewhere: boolean | 'always';
  };
  history: Record<string, HistoryWindow>;
  rules: PolicyRule[];
}

export const formatPolicyLabel = (policy: Policy): string => `${policy.name}@${policy.version}`;

export function findKindRule(policy: Policy, kind: string): KindRule | undefined {
  return Object.hasOwn(policy.kinds, kind) ? policy.kinds[kind] : undefined;
}

/** By kind: `true` for the built-in prompt, or the policy's own question text. */
export function getPolicyQuestions(policy: Policy): Record<string, true | string> {
  return Object.fromEntries(
    Object.entries(policy.kinds).flatMap(([kind, { question }]) =>
      question === false ? [] : [[kind, question]],
    ),
  );
}
