import type { Answer, Answers, Question } from '#contract/jev';
import type { Actor, LedgerEvent, NoteBody } from '#kernel';

export type Value = string | number | boolean;

/** One call through the proxy. */
export interface Trace {
  task: string;
  action: string;
  latency_ms: number;
  input?: unknown;
  /** The predicted value and its confidence. They default to those of `answers`. */
  value?: Value | null;
  confidence?: number | null;
  raw_score?: number | null;
  reason?: string;
  context?: unknown;
  client_id?: string;
  scope?: string;
  provider?: string;
  model?: string | null;
  cached?: boolean;
  merged?: boolean;
  usage?: Answers['usage'];
  questions?: Record<string, Question>;
  answers?: Record<string, Answer>;
}

/** Stored permanently in the hash chain. All caller text except the task name is erasable. */
export interface TraceData extends Readonly<Answers['usage']> {
  caller: string;
  task: string;
  action: string;
  confidence: number | null;
  raw_score: number | null;
  latency_ms: number;
  provider: string;
  model: string | null;
  origin: 'cache' | 'merged' | 'upstream' | 'local';
}

export type TraceText = { input_preview: string } & Pick<
  Trace,
  'input' | 'value' | 'reason' | 'context' | 'client_id' | 'questions' | 'answers'
>;

export interface LabelData {
  by: Actor;
  /** The probability of the model's answer, and whether the label agrees with it. */
  probability?: number;
  correct?: boolean;
}

/** `session_id` is the id of the caller's key. */
export type TraceEvent = LedgerEvent<NoteBody<TraceData>> & { session_id: string; scope: string };
export type LabelEvent = LedgerEvent<NoteBody<LabelData>> & { about: string };

/** Added to the response of a traced call. */
export type TraceReceipt = { latency_ms: number; trace_id: string };

export const chainPrefix = '.traces-';

/** The error cost is the suffix, since task names survive erasure. No other task name has a colon. */
export const classifyTaskPrefix = 'classify-decision:';

export const getElapsedMs = (startMs: number): number =>
  Math.round((performance.now() - startMs) * 100) / 100;
