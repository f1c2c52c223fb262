import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { RequestOptions, SystemOneRequest } from '@typesafe-ai/sdk';
import { RateLimitError, TypeSafeClient } from '@typesafe-ai/sdk';
import { circuitBreaker, CircuitState, ConsecutiveBreaker, handleWhen } from 'cockatiel';
import { type ModelList, parseAnswers, parseModelList } from './answers.js';
import { escapeForJev } from './escape.js';
import { classifyFailure, isOutage, JevFailure, toJevFailure } from './failure.js';
import { SingleFlight } from '#common/single-flight';
import { fetchWithHttpAgent } from './http-fetch.js';
import type { RateLimiter } from './rate-limiter.js';
import type { Answers, JevRequest } from '#contract/jev';
import type { JevSettings } from './settings.js';
import { PrioritySemaphore } from './priority-semaphore.js';

export interface JevRequestOptions {
  apiKey: string;
  headers?: Record<string, string>;
  /** For a caller that retries by itself. */
  disableRetries?: boolean;
  /** Lower values leave the queue first: see `PriorityCalculator`. */
  priority?: number;
  /** A deadline shared by several requests, on the clock of `performance.now()`. */
  endsAtMs?: number;
}

interface SdkRequestOptions extends JevRequestOptions {
  /** Replaces the SDK's body, which it passes through `JSON.parse`, so rounding large numbers. */
  body?: string;
}

type SdkCall<Result> = (sdk: TypeSafeClient, options: RequestOptions) => Promise<Result>;

export interface JevHealth {
  circuit: 'closed' | 'open' | 'half_open';
  inFlight: number;
  /** Requests sent, excluding retries. */
  requests: number;
  /** Callers that shared an identical in-flight request. */
  merged: number;
  failures: number;
  lastFailure: string | null;
}

const circuitFailureThreshold = 5;
const circuitOpenMs = 2_000;
const queueTimeFractionMax = 0.75;
const retryDelayMs = 100;
const retriedStatuses = new Set([408, 500, 502, 503, 504, 529]);

const getRetryDelayMs = (error: RateLimitError): number => error.retryAfterMs ?? retryDelayMs;

const circuitNames = {
  [CircuitState.Closed]: 'closed',
  [CircuitState.Open]: 'open',
  [CircuitState.Isolated]: 'open',
  [CircuitState.HalfOpen]: 'half_open',
} as const;

/**
 * Returns validated answers within `deadlineMs`, or throws a `JevFailure`. Each instance has its
 * own semaphore and circuit breaker, which isolates kinds of traffic.
 */
export class JevClient {
  private readonly semaphore: PrioritySemaphore;
  private readonly breaker = circuitBreaker(handleWhen(isOutage), {
    breaker: new ConsecutiveBreaker(circuitFailureThreshold),
    halfOpenAfter: circuitOpenMs,
  });
  private readonly singleFlight = new SingleFlight<Answers>();
  private readonly counts = { requests: 0, merged: 0, failures: 0 };
  private lastFailure: string | null = null;

  constructor(
    private readonly settings: Required<Omit<JevSettings, 'stateCharsMax' | 'apiKey'>>,
    private readonly rateLimiter?: RateLimiter,
  ) {
    this.semaphore = new PrioritySemaphore(settings.inFlightMax, rateLimiter);
  }

  /** `raw` is `request` as JSON, for a caller that has already serialized it. */
  ask(
    request: JevRequest,
    options: JevRequestOptions,
    raw = JSON.stringify(request),
  ): Promise<Answers> {
    const json = escapeForJev(raw);
    const escaped = json === raw ? request : (JSON.parse(json) as JevRequest);
    const callSdk: SdkCall<Answers> = async (sdk, init) =>
      parseAnswers(await sdk.systemOne(escaped as SystemOneRequest, init), escaped.questions);
    const body = request.model
      ? json
      : `${json.slice(0, -1)},"model":${JSON.stringify(this.settings.model)}}`;
    const key = hash('sha256', `${options.apiKey}\n${json}`);
    const { result, merged } = this.singleFlight.run(key, () =>
      this.enqueue({ ...options, body }, callSdk),
    );
    if (merged) this.counts.merged++;
    return result;
  }

  listModels(options: JevRequestOptions): Promise<ModelList> {
    return this.enqueue(options, async (sdk, init) => {
      // The raw response, since the SDK's parser rejects OpenRouter's shape.
      const response = await sdk.models.list(init).asResponse();
      return parseModelList(JSON.parse(await response.text()));
    });
  }

  getHealth(): JevHealth {
    const { breaker, semaphore, counts, lastFailure } = this;
    const circuit = circuitNames[breaker.state];
    return { circuit, inFlight: semaphore.inFlight, ...counts, lastFailure };
  }

  private async enqueue<Result>(
    options: SdkRequestOptions,
    callSdk: SdkCall<Result>,
  ): Promise<Result> {
    const { deadlineMs } = this.settings;
    const { endsAtMs = performance.now() + deadlineMs } = options;
    const tryRequest = (isRetry: boolean): Promise<Result> => {
      const waitMs = endsAtMs - performance.now() - deadlineMs * (1 - queueTimeFractionMax);
      return this.semaphore.run(options.priority ?? 0, Math.max(0, waitMs), () =>
        this.breaker.execute(() => {
          if (!isRetry) this.counts.requests++;
          const attemptOptions = isRetry ? { ...options, disableRetries: true } : options;
          return this.sendRequest(attemptOptions, callSdk, endsAtMs);
        }),
      );
    };
    try {
      return await tryRequest(false).catch(async (error: unknown) => {
        // A 429 is retried here: the SDK would sleep past the deadline or retry too early.
        if (options.disableRetries || !(error instanceof RateLimitError)) throw error;
        if (getRetryDelayMs(error) > (endsAtMs - performance.now()) / 2) throw error;
        // With a `rateLimiter`, the retry waits in the priority queue instead.
        if (!this.rateLimiter) await sleep(getRetryDelayMs(error));
        return tryRequest(true);
      });
    } catch (error) {
      this.counts.failures++;
      this.lastFailure = classifyFailure(error);
      throw toJevFailure(error);
    }
  }

  private async sendRequest<Result>(
    options: SdkRequestOptions,
    callSdk: SdkCall<Result>,
    endsAtMs: number,
  ): Promise<Result> {
    const remainingMs = Math.max(0, Math.ceil(endsAtMs - performance.now()));
    // `AbortSignal.timeout` would retain every request until its deadline.
    const deadline = new AbortController();
    const timer = setTimeout(() => deadline.abort(), remainingMs);
    try {
      return await callSdk(this.createSdkClient(options), { signal: deadline.signal });
    } catch (error) {
      if (error instanceof RateLimitError)
        this.rateLimiter?.recordRateLimitResponse(getRetryDelayMs(error));
      // A timeout after queueing is local overload, and must not open the circuit.
      const wasQueued = remainingMs < this.settings.deadlineMs * 0.9;
      if (wasQueued && classifyFailure(error) === 'timeout') throw new JevFailure('overloaded');
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }

  /** One per request: the SDK takes `apiKey` only in its constructor, and pools nothing. */
  private createSdkClient({
    apiKey,
    headers,
    disableRetries,
    body,
  }: SdkRequestOptions): TypeSafeClient {
    const { baseUrl, model, deadlineMs } = this.settings;
    // The SDK reads the environment for any of the first four options that is omitted.
    return new TypeSafeClient({
      apiKey,
      baseURL: baseUrl,
      defaultModel: model,
      logLevel: 'off',
      defaultHeaders: headers,
      // Laya does not decode zstd.
      compression: false,
      fetch: (url, init) => fetchWithHttpAgent(url, { ...init, body }),
      timeout: deadlineMs,
      retry: {
        maxRetries: disableRetries ? 0 : 1,
        backoffInitialMs: retryDelayMs,
        httpStatuses: retriedStatuses,
        maxRetryAfterMs: deadlineMs / 2,
      },
    });
  }
}
