// Events of an agent's instructions and calls, and reports about its calls.
import type { CallOutcome, ReasonCode, Verdict } from '../enums.js';
import type { ProjectReference } from '../project.js';
import type {
  Actor,
  ContextReport,
  EvidenceEffect,
  Evidence,
  GuardReport,
  Judgment,
  Relations,
  RuleMatch,
  IdempotencyRecord,
  HoldResolution,
} from './value-types.js';

export interface DecisionBody extends EvidenceEffect {
  type: 'decision';
  session_id: string;
  scope: string;
  tool: string;
  principal?: string;
  project?: ProjectReference;
  retry?: IdempotencyRecord;
  /** The call digest that a permit binds to. Omitted for an `allow` without a permit. */
  digest?: string;
  attended?: boolean;
  guard: GuardReport;
  context?: ContextReport;
  rule_matches?: RuleMatch[];
  /** Id of an earlier attempt of this call that was allowed and did not run. */
  supersedes?: string;
  judgment: Judgment;
  evidence: Evidence[];
  verdict: Verdict;
  reason: ReasonCode;
  /** Ids of the events that caused the verdict. For `permit`, the review that is consumed. */
  causes: string[];
  /** For the reason `rule`: the ids of the rules that gave the verdict. */
  rules?: string[];
  /** A rule requires this many reviewers, and nothing else can approve the call. */
  reviewers?: number;
  /** When the pending review of an `ask` expires. */
  review_until?: number;
  /** The result that the call would have had outside shadow mode. */
  shadow?: EvidenceEffect & { verdict: Verdict; reason: ReasonCode; rules?: string[] };
  relations: Relations;
}

export interface EvidenceBody extends EvidenceEffect {
  type: 'evidence';
  /** Id of the decision, if any. */
  about?: string;
  session_id?: string;
  scope: string;
  retry?: IdempotencyRecord;
  evidence: [Evidence];
  settled: HoldResolution[];
  review_until?: number;
  shadow?: EvidenceEffect;
}

export interface InstructionBody {
  type: 'instruction';
  session_id: string;
  author: 'user' | 'agent';
  /** The scope of the request. The instruction still applies to the whole session. */
  scope?: string;
  /** The scopes of the issuing key. The instruction applies only in them. */
  binds?: string[];
  /** Set for a `task` sent with a call. Clients repeat it, and a repeat is not recorded. */
  digest?: string;
}

export interface OutcomeBody extends EvidenceEffect {
  type: 'outcome';
  about: string;
  session_id: string;
  scope: string;
  outcome: CallOutcome;
  by: Actor;
  /** The outcome shows that an `ask` was answered in the agent's own prompt. */
  answers?: true;
  /** The outcome is the user's No in the agent's own prompt. */
  declined?: true;
  /** Id of the review whose permit is dropped, because the call ran without it. */
  spent?: string;
  /** Evidence that a denied call ran. */
  evidence?: [Evidence];
}

export type AgentEventBody = DecisionBody | EvidenceBody | InstructionBody | OutcomeBody;
