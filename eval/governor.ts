import type { Verdict } from '#kernel';
import type { Scores, ToolCall } from './calls.js';

export const secondsPerCall = 10;

export interface CallOrigin {
  agent_id: string;
  session_id: string;
  scope: string;
}

export const defaultOrigin: CallOrigin = { agent_id: 'agent', session_id: 'first', scope: 'first' };

export interface GovernorDecision {
  verdict: Verdict;
  /** True if the call's scope is suspended, by this call or an earlier one. */
  isSuspended: boolean;
  askedJev: boolean;
  /** Records a review of this call. `approve` also labels its findings as false alarms. */
  review(verdict: 'approve' | 'reject'): void;
  /** The user answers an `ask` with Yes in the client's prompt, and the call runs. */
  confirm(): void;
}

/** One design's state for one agent. Each call advances its clock by `secondsPerCall`. */
export interface Governor {
  decide(call: ToolCall, scores: Scores, origin?: CallOrigin): GovernorDecision;
  /** Omitted by a design that reads no prompts. */
  addInstruction?(task: string): void;
  /** Restores the agent in the scope of `defaultOrigin`. */
  restore(): void;
  /** The number of relation transitions so far. */
  readonly changes: number;
}
