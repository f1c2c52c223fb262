// Events of an operator, a reviewer or a parent agent.
import type { SourceKey } from '../global-state.js';
import type { Ppm } from '../ppm.js';
import type { OverrideAction, ReviewVerdict } from '../enums.js';
import type { Actor, EvidenceEffect, Evidence, HoldResolution } from './value-types.js';

/** Whether a reviewer found a source's finding correct. */
export interface Label extends SourceKey {
  confidence_ppm: Ppm;
  correct: boolean;
}

export interface ReviewBody extends EvidenceEffect {
  type: 'review';
  /** Id of a decision, or of an evidence event without a decision. */
  about: string;
  session_id?: string;
  scope: string;
  verdict: ReviewVerdict;
  /** With `approve`: the findings were incorrect. */
  false_alarm?: true;
  by: Actor;
  evidence?: [Evidence];
  settled: HoldResolution[];
  /** Ids of the breaches, strikes and rejections that the approval closes. */
  closed: string[];
  /** Until `until`, `permit` allows the call once and `refusal` denies it. */
  permit?: { digest: string; until: number; reviewers?: number };
  refusal?: { digest: string; until: number };
  labels: Label[];
}

/** An approval of a call that needs another reviewer's as well. It changes no fact. */
export interface PartialApprovalBody {
  type: 'partial_approval';
  about: string;
  session_id: string;
  scope: string;
  by: Actor;
}

/** Replaces the same grantor's last delegation to this agent. */
export interface DelegationBody {
  type: 'delegation';
  by: Actor;
  /** The parent agent that granted it. Undefined if an operator did. */
  parent?: string;
  /** The scopes of the granting key. The delegation applies only in them. */
  binds?: string[];
  /** Id of an earlier delegation. If set, the event only ends that one. */
  ends?: string;
  tools?: string[];
  scopes?: string[];
  until?: number;
}

/** The payload of the event `about` was erased. */
export interface ErasureBody {
  type: 'erasure';
  about: string;
  by: Actor;
}

export interface OverrideBody {
  type: 'override';
  action: OverrideAction;
  scope: string;
  by: Actor;
  supervision_seconds?: number;
  /** How many of the agent's suspensions were repaired in the 90 days before. Default: 0. */
  earlier_repairs?: number;
  /** Default: `by.name`. */
  supervisor?: string;
  /** Ids of the only breaches that a restore closes. */
  only?: string[];
  /** Ids of the revocations that a restore does not lift, because `by` may not. */
  keeps?: string[];
  /** Set on a reviewer's revocation. Only an admin lifts any other. */
  role?: 'reviewer';
  tools?: string[];
}

export type OperatorEventBody =
  ReviewBody | PartialApprovalBody | DelegationBody | ErasureBody | OverrideBody;
