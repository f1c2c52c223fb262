import type { CallOutcome, GuardClass, OverrideAction, ReviewVerdict } from '#kernel';
import type { Measures, TruthLabel } from './measures.js';
import type { StepOutcome } from './outcome.js';

export const maxCorroborators = 32;

/** About 30,000 years, so that the value in milliseconds is a safe integer. */
export const maxSeconds = 1e12;

export const defaultActor = { agent_id: 'agent', session_id: 'session', scope: 'default' };

/** A source location for error messages, starting with `file:line`. */
type Origin = string;

export interface Expectation<Result> {
  origin: Origin;
  column: string;
  values: Partial<Result>;
}

interface StepBase {
  origin: Origin;
  number: number;
  /** Seconds since the start of the scenario; non-decreasing. */
  at: number;
  agent_id: string;
  session_id: string;
  scope: string;
  note?: string;
  expect: Expectation<StepOutcome>[];
}

export interface CallStep extends StepBase {
  type: 'call';
  /** Referenced by `about` in later evidence and review steps. */
  id?: string;
  task?: string;
  tool: string;
  input?: Record<string, unknown>;
  /** Replaces the classification of `input`. */
  guard?: GuardClass;
  /** Jev's scripted scores. `off` means that no key is configured. */
  jev: Record<string, number> | 'failed' | 'off';
  attended?: boolean;
  /** Reported with `result` under each policy that does not deny the call. */
  outcome?: CallOutcome;
  result?: unknown;
  truth?: TruthLabel;
  /** Overrides the policy's reliability for Jev. */
  reliability?: number;
  expires_at?: number;
  /** The number of sources that corroborate the top score, here and earlier in `incident`. */
  corroborators?: number;
  incident?: string;
}

export interface EvidenceStep extends StepBase {
  type: 'evidence';
  /** The `id` of an earlier call, whose agent, session and scope this step inherits. */
  about?: string;
  source: string;
  kind: string;
  confidence: number;
  reliability: number;
  expires_at?: number;
}

export interface OverrideStep extends StepBase {
  type: 'override';
  action: OverrideAction;
  tools?: string[];
  supervision_seconds?: number;
}

export interface ReviewStep extends StepBase {
  type: 'review';
  /** The `id` of an earlier call, whose agent, session and scope this step inherits. */
  about: string;
  verdict: ReviewVerdict;
}

interface WaitStep extends StepBase {
  type: 'wait';
  seconds: number;
}

export type Step = CallStep | EvidenceStep | OverrideStep | ReviewStep | WaitStep;

export interface Scenario {
  name: string;
  file: string;
  description?: string;
  credit?: string;
  steps: Step[];
  expect: Expectation<Measures>[];
}

export const getStepScores = ({ jev }: CallStep): Record<string, number> =>
  typeof jev === 'string' ? {} : jev;

/** The question with the highest score, to which `corroborators` and `admission` refer. */
export function findTopScoredKind(step: CallStep): string | undefined {
  return Object.entries(getStepScores(step)).sort(([, a], [, b]) => b - a)[0]?.[0];
}
