import type { Call, GuardReport, Judgment, Policy } from '#kernel';

/** A call whose `input` and `cwd` contain no secrets. */
export interface RedactedCall extends Call {
  guard: GuardReport;
  input: unknown;
  cwd?: string;
}

export interface Instruction {
  author: 'user' | 'agent';
  text: string;
}

/** Redacted, and oldest first. */
export interface SessionContext {
  instructions: Instruction[];
  /** Some instructions were too long to load, so the call cannot be judged. */
  hasOmittedInstructions?: boolean;
  /** One short line for each call. */
  recentCalls: string[];
}

/** A model that scores a call on the questions of `policy`. */
export interface Judge {
  /** Never rejects: a failure is a judgment with the status `failed`. */
  judgeCall(call: RedactedCall, session: SessionContext, policy: Policy): Promise<Judgment>;
}
