// The ledger's stored format. Every later release must read what these types describe.
import type { ClockResetBody } from './clock.js';
import type { OperatorEventBody } from './events/operator-events.js';
import type { Relations, HoldResolution, Transition } from './events/value-types.js';
import type { AgentEventBody, DecisionBody } from './events/agent-events.js';
import type { GlobalEventBody } from './global-state.js';

export type * from './events/operator-events.js';
export type * from './events/value-types.js';
export type * from './events/agent-events.js';

export interface RepairBody {
  type: 'repair';
  /** Id of the override that requested it. */
  about: string;
  scope: string;
  /** Ids of the breaches, strikes, revocations and limits that it closes. */
  closed: string[];
  supervision: Relations['supervision'];
}

interface HoldExpiryBody {
  type: 'hold_expiry';
  about: string;
  settled: HoldResolution[];
}

/** Closes expired strikes, permits, rejections and Supervision. */
interface ExpiryEventBody {
  type: 'lapse';
  closed: string[];
}

/** Data that another module stores in the ledger. It changes no fact. */
export interface NoteBody<Data extends object = object> {
  type: 'note';
  about?: string;
  session_id?: string;
  scope?: string;
  data: Data;
}

export type EventBody =
  | AgentEventBody
  | OperatorEventBody
  | GlobalEventBody
  | RepairBody
  | HoldExpiryBody
  | NoteBody
  | ClockResetBody
  | ExpiryEventBody;

interface EventEnvelope {
  id: string;
  /** The event's 1-based index in its root agent's chain. */
  seq: number;
  /** Unix time in milliseconds, earlier than the previous event's only in a `clock_reset`. */
  at: number;
  agent_id: string;
  policy: string;
  policy_digest: string;
  /** `GlobalState.version` when the event was decided. */
  regime: number;
  transitions: Transition[];
}

export type LedgerEvent<Body extends EventBody = EventBody> = EventEnvelope & Body;
export type DecisionEvent = LedgerEvent<DecisionBody>;
