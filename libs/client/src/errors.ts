import type { Decision } from '#contract';

/** The service rejected a request. `status` is undefined if there was no response. */
export class StandingError extends Error {
  override readonly name = 'StandingError';

  constructor(
    message: string,
    readonly status?: number,
    options?: { cause?: unknown },
  ) {
    super(message, options);
  }
}

/** A governed tool did not run. The message is written for the model. */
export class CallRefusedError extends Error {
  override readonly name = 'CallRefusedError';
  readonly #decision: Decision;

  constructor(decision: Decision) {
    super(decision.reason.message);
    this.#decision = decision;
  }

  /** A getter, so that frameworks that serialize errors for the model omit `repair`. */
  get decision(): Decision {
    return this.#decision;
  }
}
