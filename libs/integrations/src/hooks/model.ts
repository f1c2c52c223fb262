import type {
  DecideRequest,
  Decision,
  InstructionRequest,
  OutcomeRequest,
  RestrictionView,
  Status,
} from '#contract';

export type Payload = Record<string, unknown>;

export type HookEventType = 'start' | 'prompt' | 'call' | 'result' | 'stop';

export type CallOutcome = 'executed' | 'failed' | 'blocked';

export interface HookEventOrigin {
  session: string;
  /** Set by clients that give a sub-agent its own session. */
  parentSession?: string;
  subagent?: string;
  cwd: string;
  /** The client's workspace directory, if reported. */
  root?: string;
  /** Whether a person answers the client's permission prompts. Undefined if unknown. */
  attended?: boolean;
  transcript?: LiveTranscript;
}

export interface CallReference {
  id: string;
  tool: string;
  subagent?: string;
}

/** `rejected` is a person's No in the client's prompt. `ended` is any other end. */
export interface CallStatus {
  status: 'rejected' | 'failed' | 'ended';
  feedback?: string;
}

/** The transcript that a client is writing. */
export interface LiveTranscript {
  /** How long after a call has ended its entry may still be missing. */
  flushTimeoutMs: number;
  /** True if only the transcript, and not the result's payload, shows that a call failed. */
  hasFailures?: boolean;
  /** Overrides the payload's permission mode. Undefined if the tail has no settings. */
  isUnattended?(): boolean | undefined;
  /** Undefined until the call has ended. */
  findCallStatus(call: CallReference): CallStatus | undefined;
}

export interface CallResult {
  outcome: CallOutcome;
  /** The tool's output or error. */
  result?: unknown;
  /** What the user typed when rejecting the call. */
  feedback?: string;
}

export interface ToolCall {
  tool: string;
  input: Payload;
  id?: string;
}

export interface Prompt {
  text: string;
  /** True if the client reports that no person submitted `text`. */
  isAutomated?: boolean;
}

/** A client-independent hook event. */
export type HookEvent = HookEventOrigin &
  (
    | { eventType: 'start'; isCompaction?: boolean }
    | { eventType: 'stop' }
    | ({ eventType: 'prompt' } & Prompt)
    | { eventType: 'call'; call: ToolCall }
    | ({ eventType: 'result'; call: ToolCall } & CallResult)
  );

/** `pass` keeps the client's permission prompt, and `approve` skips it. */
export type HookAnswer = {
  decisionId?: string;
  /** Added to the model's context at a `start` event. */
  agentContext?: string;
} & (
  | { effect: 'pass' | 'approve'; agentMessage?: undefined; userMessage?: string }
  | { effect: 'ask' | 'deny'; agentMessage: string; userMessage: string }
);

export interface HookAdapter {
  /** Keyed by the client's event name. */
  eventTypes: Record<string, HookEventType>;
  parseEvent(eventType: HookEventType, payload: Payload): HookEvent;
  /** The events on which the client prompts the user for `ask`. On others, `ask` becomes `deny`. */
  askEvents: string[];
  formatAnswer(
    answer: HookAnswer,
    eventType: HookEventType,
    eventName?: string,
  ): Payload | undefined;
}

type SessionReference = Record<'agent_id' | 'session_id' | 'scope', string>;

/** The service, over HTTP or in process. Rejected requests throw an error with an HTTP `status`. */
export interface HookService {
  getStatus(): Promise<Pick<Status, 'jev' | 'caller'>>;
  /** `source` is 'kept' for a prompt queued in the session store, not sent by this caller. */
  recordInstruction(request: InstructionRequest, source: 'event' | 'kept'): Promise<unknown>;
  listRestrictions(session: SessionReference): Promise<RestrictionView[]>;
  decide(request: DecideRequest): Promise<Decision>;
  recordOutcome(request: OutcomeRequest): Promise<unknown>;
}

export class HookRequestError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export const getErrorStatus = (error: unknown): number | undefined =>
  (error as HookRequestError).status;

/** Whether a retry of the same request would fail too. */
export const isPermanentError = (error: unknown): boolean =>
  [400, 403, 413].includes(getErrorStatus(error) ?? 0);
