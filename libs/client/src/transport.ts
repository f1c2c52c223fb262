import { Agent, request as httpRequest, type IncomingMessage } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { text as readText } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseJson } from '#common/json';
import type { Page, ProblemDocument } from '#contract';
import { limits } from '#contract/limits';
import { loadConnection } from '#config';
import { connectToSocket, isNotListening } from '#config/socket';
import { StandingError } from './errors.js';

export interface ClientOptions {
  /** Default: `STANDING_URL`, or the service that runs from `STANDING_HOME`. */
  url?: string;
  /** Connects to this Unix socket, not to `url`. Default: the home's, unless a URL is set. */
  socketPath?: string;
  /** Default: `STANDING_KEY`, or the home's admin key. No default if `url` is given. */
  key?: string;
  /** For a request and its retries together. */
  timeoutMs?: number;
  retries?: number;
}

export type Query = Record<string, string | number | boolean | null | undefined>;

export interface RequestOptions {
  body?: object;
  query?: Query;
  scope?: string;
  /** Whether the request is safe to repeat. Default: true unless the method is POST. */
  isIdempotent?: boolean;
  timeoutMs?: number;
}

interface HttpRequest {
  method: string;
  url: string;
  socketPath: string | undefined;
  headers: Record<string, string>;
  body: Buffer | undefined;
}

/** `status` is undefined if there was no response. */
interface AttemptResult {
  status?: number;
  text?: string;
  retryAfter?: string;
  error?: Error & { code?: string };
}

const optionNames = ['url', 'socketPath', 'key', 'timeoutMs', 'retries'];
const defaults = { timeoutMs: 15_000, retries: 3, initialBackoffMs: 100 };

/** Pools connections like Node's global agent, and accepts a `socketPath` of any length. */
const socketAgent = new Agent({ keepAlive: true, timeout: 5_000 });
socketAgent.createConnection = ({ socketPath }) => connectToSocket(socketPath!);

export class Transport {
  readonly url: string;
  private readonly socketPath: string | undefined;
  // Private, so that `console.log` does not print it.
  readonly #key: string | undefined;
  private readonly timeoutMs: number;
  private readonly retries: number;

  constructor(options: ClientOptions) {
    const unknown = Object.keys(options).find((name) => !optionNames.includes(name));
    // A misspelled `url` would send the calls to the default service.
    if (unknown && options.url === undefined) {
      throw new TypeError(`${unknown}: no such option. There are ${optionNames.join(', ')}.`);
    }
    const connection = options.url === undefined ? loadConnection(process.env) : undefined;
    this.#key = options.key ?? connection?.key;
    this.socketPath = options.socketPath ?? connection?.socketPath;
    this.url = (connection?.url ?? options.url!).replace(/\/+$/, '');
    if (!/^https?:\/\//i.test(this.url) || !URL.canParse(this.url)) {
      throw new TypeError('url: expected a URL such as http://127.0.0.1:7411');
    }
    this.timeoutMs = options.timeoutMs ?? defaults.timeoutMs;
    this.retries = options.retries ?? defaults.retries;
  }

  async send<Reply>(method: string, path: string, options: RequestOptions = {}): Promise<Reply> {
    const { isIdempotent = method !== 'POST', timeoutMs = this.timeoutMs } = options;
    const request = this.buildRequest(method, path, options);
    const deadline = Date.now() + timeoutMs;
    for (let retryCount = 0; ; retryCount++) {
      const attempt = await tryRequest(request, Math.max(1, deadline - Date.now()));
      const delayMs = computeRetryDelayMs(attempt, retryCount);
      const hasRetriesLeft = retryCount < this.retries && Date.now() + delayMs < deadline;
      if (!hasRetriesLeft || !canRetry(attempt, isIdempotent)) return this.parseResponse(attempt);
      await sleep(delayMs);
    }
  }

  async fetchAllPages<Item>(path: string, query: Query = {}): Promise<Item[]> {
    const items: Item[] = [];
    let cursor = query.cursor;
    do {
      const pageQuery = { ...query, cursor, limit: limits.pageItems };
      const page: Page<Item> = await this.send('GET', path, { query: pageQuery });
      items.push(...page.items);
      cursor = page.next;
    } while (cursor !== null);
    return items;
  }

  /** Returns the response body as a stream. Never retried. */
  async stream(
    method: string,
    path: string,
    options: RequestOptions = {},
  ): Promise<AsyncIterable<Uint8Array>> {
    const request = this.buildRequest(method, path, options);
    const response = await sendRequest(request, options.timeoutMs ?? this.timeoutMs).catch(
      (error: Error) => this.parseResponse<never>({ error }),
    );
    if (response.statusCode! < 300) return response;
    return this.parseResponse({ status: response.statusCode, text: await readText(response) });
  }

  private buildRequest(method: string, path: string, options: RequestOptions): HttpRequest {
    const { query, body, scope } = options;
    const headers = {
      ...(this.#key && { authorization: `Bearer ${this.#key}` }),
      ...(body && { 'content-type': 'application/json' }),
      // A scope may contain characters that are invalid in a header.
      ...(scope !== undefined && { 'x-standing-scope': encodeURIComponent(scope) }),
    };
    const url = this.url + path + formatQueryString(query);
    return { method, url, socketPath: this.socketPath, headers, body: body && encodeBody(body) };
  }

  private parseResponse<Reply>({ status, text = '', error }: AttemptResult): Reply {
    const address = this.socketPath ?? this.url;
    if (status === undefined) {
      const reason = error?.name === 'AbortError' ? 'timed out' : (error?.code ?? error?.message);
      const message = `Standing does not answer at ${address} (${reason}).`;
      throw new StandingError(message, undefined, { cause: error });
    }
    const reply = parseBody(text);
    if (status < 300 && reply) return reply as Reply;
    const detail = reply?.detail ?? `What answers at ${address} is not Standing (HTTP ${status}).`;
    throw new StandingError(detail, status);
  }
}

/** A group of API methods that share one transport. */
export class ApiResource {
  constructor(protected readonly transport: Transport) {}
}

function sendRequest(request: HttpRequest, timeoutMs: number): Promise<IncomingMessage> {
  const { method, url, socketPath, headers, body } = request;
  // Not `fetch`: it is slower per call, and its 5-minute timeout aborts a long audit.
  const send = /^https:/i.test(url) ? httpsRequest : httpRequest;
  const agent = socketPath === undefined ? undefined : socketAgent;
  const options = { method, headers, socketPath, agent, signal: AbortSignal.timeout(timeoutMs) };
  return new Promise((resolve, reject) =>
    send(url, options, resolve).on('error', reject).end(body),
  );
}

async function tryRequest(request: HttpRequest, timeoutMs: number): Promise<AttemptResult> {
  try {
    const response = await sendRequest(request, timeoutMs);
    const retryAfter = response.headers['retry-after'];
    return { status: response.statusCode, retryAfter, text: await readText(response) };
  } catch (error) {
    return { error: error as Error };
  }
}

function encodeBody(body: object): Buffer {
  const bytes = Buffer.from(JSON.stringify(body));
  if (bytes.length <= limits.bodyBytes) return bytes;
  const mebibytes = limits.bodyBytes / 2 ** 20;
  throw new StandingError(`The request is over the limit of ${mebibytes} MiB for a body.`, 413);
}

function parseBody(text: string): Partial<ProblemDocument> | undefined {
  try {
    return parseJson(text) as Partial<ProblemDocument>;
  } catch {
    return undefined;
  }
}

/** After a connection reset or a 503, the request may have been recorded anyway. */
function canRetry({ status, error }: AttemptResult, isIdempotent: boolean): boolean {
  if (status === 429 || isNotListening(error?.code)) return true;
  return isIdempotent && (status === undefined || [502, 503, 504].includes(status));
}

/** `Retry-After` is a number of seconds or a date. */
function computeRetryDelayMs({ retryAfter = '' }: AttemptResult, retryCount: number): number {
  const retryAfterMs = /^\d+$/.test(retryAfter)
    ? Number(retryAfter) * 1_000
    : Date.parse(retryAfter) - Date.now();
  const backoffMs = defaults.initialBackoffMs * 2 ** retryCount * (0.5 + Math.random() / 2);
  return Math.max(retryAfterMs || 0, backoffMs);
}

function formatQueryString(query: Query = {}): string {
  const entries = Object.entries(query).flatMap(([name, value]): [string, string][] =>
    value === undefined || value === null ? [] : [[name, String(value)]],
  );
  return entries.length > 0 ? `?${new URLSearchParams(entries).toString()}` : '';
}
