import type { Ppm } from '../ppm.js';
import type { admissionReasons, admissions, GuardClass, Verdict } from '../enums.js';

export interface Admission {
  admission: (typeof admissions)[number];
  reason: (typeof admissionReasons)[number];
}

/** A source's report, before admission. */
export interface Finding {
  source: string;
  kind: string;
  confidence_ppm: Ppm;
  reliability_ppm: Ppm;
  /** The configured reliability, if review labels lowered `reliability_ppm`. */
  configured_ppm?: Ppm;
  expires_at: number;
}

export interface Evidence extends Finding, Admission {
  id: string;
}

/** The final admission of held evidence. */
export interface HoldResolution extends Admission {
  id: string;
}

export interface GuardReport {
  class: GuardClass;
  rule?: string;
  /** A safer alternative, for a high-risk call. */
  advice?: string;
  /** Ids of the other matched rules that are not low-risk. */
  also?: string[];
  /** The class is `dangerous` only because of a word in the tool's name. */
  guessed?: true;
  /** The farthest reach of the call's effects. Omitted if all are local. */
  reach?: EffectReach;
  /** An `unknown` call deletes a file, which may not be recoverable. */
  deletes?: true;
}

/** `repository` is a change on the repository's own remote, such as a push or a pull request. */
export type EffectReach = 'repository' | 'external';

/** What a context detector matched. It holds no text of a call or a prompt, which must be erasable. */
export interface ContextMatch {
  /** The detector's rule, such as `restriction.push`. */
  rule: string;
  /** Id of the earlier event that the call was matched against. */
  cause?: string;
  /** If `cause` is an instruction: the start and end offsets of the sentence in its `task`. */
  span?: [start: number, end: number];
  /** Indexes into the `effects` of this call's payload. */
  effects?: number[];
}

export interface ContextFinding extends ContextMatch {
  kind: string;
  confidence_ppm: Ppm;
}

/** What the agent's context says about one call. Stored, so that a backtest needs no context. */
export interface ContextReport {
  findings?: ContextFinding[];
  /** The explicit restrictions that the call breaks. */
  restrictions?: ContextMatch[];
  /** Refused or unanswered calls that this one repeats or may repeat. They ask, with no penalty. */
  stops?: ContextMatch[];
  /** Ids of earlier calls whose approval covers everything that the guard found in this one. */
  approvals?: string[];
  /** Other, suspended scopes whose workspace the call changes. */
  scopes?: string[];
}

/** One of the policy's `rules` whose condition held or failed for a call. */
export interface RuleMatch {
  id: string;
  effect: Verdict;
  penalty?: 'strike' | 'breach';
  reviewers?: number;
  /** The condition could not be evaluated. */
  failed?: true;
  shadow?: true;
  /** The rule is in a project file. */
  project?: true;
}

export type Judgment =
  | {
      status: 'answered';
      model: string;
      wording: string;
      scores: Record<string, number>;
      input_tokens?: number;
      latency_ms?: number;
    }
  | { status: 'failed'; cause: string }
  /** The policy did not need Jev for this call. */
  | { status: 'skipped' }
  /** No key is set, or the policy turns Jev off for the scope. */
  | { status: 'off' };

export type Violation =
  { type: 'breach'; kind: string } | { type: 'strike'; kind: string; until: number };

export interface Relations {
  trust: 'active' | 'warning' | 'revoked';
  delegation: 'active' | 'degraded' | 'revoked';
  authorization: 'active' | 'suspended';
  supervision: { supervisor: string; until: number } | null;
}

export interface Transition {
  relation: keyof Relations;
  scope?: string;
  session_id?: string;
  agent_id?: string;
  from: string;
  to: string;
}

/** The caller's idempotency key, and a digest of its request. */
export interface IdempotencyRecord {
  key: string;
  digest: string;
}

export interface EvidenceEffect {
  mark?: Violation;
  /** The session's first offence. No later one is forgiven. */
  first_offence?: true;
}

/** The API key that made the request. */
export interface Actor {
  key_id: string;
  name: string;
}
