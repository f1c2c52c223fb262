import { APIConnectionError, APIError, APITimeoutError, APIUserAbortError } from '@typesafe-ai/sdk';
import { BrokenCircuitError } from 'cockatiel';
import { z } from 'zod';

export type FailureCause =
  | 'timeout'
  | 'unreachable'
  | 'rate_limited'
  | 'unauthorized'
  | 'refused'
  | 'server_error'
  | 'invalid_answer'
  | 'too_long'
  | 'incomplete'
  | 'circuit_open'
  | 'overloaded'
  | 'secret_in_name';

/** An unmodified error response. Never log it: `body` can echo the whole request. */
export interface UpstreamError {
  status: number;
  body: unknown;
  headers: Record<string, string>;
}

export class JevFailure extends Error {
  // Private, so that printing the error does not show it.
  readonly #upstream: UpstreamError | undefined;

  constructor(
    readonly failureCause: FailureCause,
    upstream?: UpstreamError,
  ) {
    super(failureCause);
    this.#upstream = upstream;
  }

  get upstream(): UpstreamError | undefined {
    return this.#upstream;
  }
}

/** Laya answered, but read only the start of the state. */
export class TruncatedStateFailure extends JevFailure {
  constructor() {
    super('too_long');
  }
}

const forwardedHeaders = new Set(['retry-after', 'retry-after-ms', 'x-typesafe-request-id']);

export function toJevFailure(error: unknown): JevFailure {
  if (error instanceof JevFailure) return error;
  if (!(error instanceof APIError)) return new JevFailure(classifyFailure(error));
  const { status, body } = error;
  const forwarded = [...error.headers].filter(([name]) => forwardedHeaders.has(name));
  const headers = Object.fromEntries(forwarded);
  return new JevFailure(classifyFailure(error), { status, body, headers });
}

const typedErrorBody = z.object({ detail: z.object({ error_type: z.string() }) });

function classifyErrorResponse({ status, body }: APIError): FailureCause {
  const errorType = typedErrorBody.safeParse(body).data?.detail.error_type;
  if (status === 413 || errorType === 'max_tokens_exceeded') return 'too_long';
  // A 403 without this `error_type` is a firewall blocking the content, not a bad key.
  if (status === 401 || status === 402 || errorType === 'authentication_error') {
    return 'unauthorized';
  }
  if (status === 408) return 'timeout';
  if (status === 429) return 'rate_limited';
  return status >= 500 ? 'server_error' : 'refused';
}

export function classifyFailure(error: unknown): FailureCause {
  if (error instanceof JevFailure) return error.failureCause;
  if (error instanceof BrokenCircuitError) return 'circuit_open';
  if (error instanceof APIError) return classifyErrorResponse(error);
  if (error instanceof APIUserAbortError || error instanceof APITimeoutError) return 'timeout';
  return error instanceof APIConnectionError ? 'unreachable' : 'refused';
}

/** Other causes do not count: one agent can trigger them by the content or rate of its calls. */
export const isOutage = (error: unknown): boolean =>
  ['timeout', 'unreachable', 'server_error'].includes(classifyFailure(error));
