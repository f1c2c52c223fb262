import type { ClockResetBody } from './clock.js';
import type { DecisionHistory } from './decision-history.js';
import type * as events from './events.js';
import type { GlobalEventBody, GlobalState } from './global-state.js';
import type { Policy } from './policy.js';
import type { ProjectReference } from './project.js';
import type { CallOutcome, ReviewVerdict } from './enums.js';

/** The inputs of a decision, besides the command and the agent's state. */
export interface DecisionContext {
  now: number;
  policy: Policy;
  globalState: GlobalState;
}

/** The fields of a call that the kernel reads. */
export interface Call {
  agent_id: string;
  session_id: string;
  scope: string;
  tool: string;
  /** The user that the agent acts for. */
  principal?: string;
  project?: ProjectReference;
  context?: events.ContextReport;
}

export interface CallCommand extends Call {
  type: 'call';
  retry?: events.IdempotencyRecord;
  /** The call digest that a permit binds to. Lazy, since most calls never need it. */
  digest?: () => string | undefined;
  /** Whether a person answers the client's permission prompts. Undefined if unknown. */
  attended?: boolean;
  guard: events.GuardReport;
  ruleMatches?: events.RuleMatch[];
  /** Id of an earlier attempt of this call that was allowed and did not run. */
  supersedes?: string;
  judgment: events.Judgment;
  /** Overrides the findings of `guard` and `judgment`, for a trace with its own sources. */
  findings?: events.Finding[];
  /** Id of an earlier attempt of this call that later evidence flagged. */
  flaggedAttempt?: string;
}

export interface EvidenceCommand {
  type: 'evidence';
  /** Used only without `call`. */
  scope: string;
  retry?: events.IdempotencyRecord;
  finding: events.Finding;
  call?: DecisionHistory;
}

export interface OutcomeCommand {
  type: 'outcome';
  outcome: CallOutcome;
  by: events.Actor;
  call: DecisionHistory;
}

export interface ReviewCommand {
  type: 'review';
  verdict: ReviewVerdict;
  false_alarm?: boolean;
  by: events.Actor;
  call: DecisionHistory;
}

interface ExpireHoldsCommand {
  type: 'expire_holds';
  agent_id: string;
  about: string;
  history: DecisionHistory;
}

/** `id` becomes the id of the event that the command records, if it records one. */
export type WithEventId<T> = T & { id: string; agent_id: string };

export type Command = WithEventId<
  | CallCommand
  | EvidenceCommand
  | events.InstructionBody
  | OutcomeCommand
  | ReviewCommand
  | events.DelegationBody
  | events.ErasureBody
  | events.NoteBody
  | GlobalEventBody
  | events.OverrideBody
  | ExpireHoldsCommand
  | ClockResetBody
  | { type: 'repair' | 'lapse' }
>;
