import { parseJson } from '#common/json';
import type { ProblemDocument } from '#contract';
import { getProofHeader } from './session.js';

/** `status` is undefined after a network error. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

export type Query = Record<string, string | number | boolean | null | undefined>;

export interface RequestOptions {
  query?: Query;
  body?: object;
  signal?: AbortSignal;
}

export async function sendRequest(
  method: string,
  path: string,
  { query = {}, body, signal }: RequestOptions = {},
): Promise<Response> {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query))
    if ((value ?? '') !== '') search.set(name, String(value));
  const response = await fetch(`${path}?${search.toString()}`, {
    method,
    headers: { ...getProofHeader(), ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new ApiError('Standing does not answer. Is it running?');
  });
  if (response.ok) return response;
  const problem = (await response.json().catch(() => ({}))) as Partial<ProblemDocument>;
  throw new ApiError(problem.detail ?? `HTTP ${response.status}`, response.status);
}

export async function requestJson<Reply>(
  method: string,
  path: string,
  options?: RequestOptions,
): Promise<Reply> {
  return parseJson(await (await sendRequest(method, path, options)).text()) as Reply;
}

export const postJson = <Reply>(path: string, body: object, signal?: AbortSignal): Promise<Reply> =>
  requestJson('POST', path, { body, signal });
