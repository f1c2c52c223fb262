import { Inject, Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import type { ProviderHealth } from '#contract';
import type { Answers, JevRequest } from '#contract/jev';
import type { JevRequestOptions, JevSettings, ModelList } from '#jev';
import { JevClient, JevFailure, resolveJevSettings } from '#jev';
import type { Caller } from '../../auth/caller.js';
import { DistributedRateLimiter } from '../../judgment/rate-limit/distributed-rate-limiter.js';
import { HttpError } from '../../platform/http/http-error.js';
import { Runtime } from '../../platform/runtime.js';
import { buildViaHeaders, findPassthroughKey } from './proxy-authentication.js';

const minuteMs = 60_000;
const probeTtlMs = 5_000;
const missingKeyMessage = 'No Jev key is set. Set TYPESAFE_API_KEY where the service runs.';

function createRateLimitFailure(detail: string, waitMs: number): JevFailure {
  const headers = { 'retry-after': String(Math.ceil(waitMs / 1_000)) };
  return new JevFailure('rate_limited', { status: 429, body: { detail }, headers });
}

/** Where a request goes, and with which key. */
export interface Endpoint {
  baseUrl: string;
  model: string;
  apiKey: string;
  sendRequest: (request: JevRequest, options: JevRequestOptions) => Promise<Answers>;
}

function createLayaEndpoint(settings: JevSettings): Endpoint {
  const resolved = resolveJevSettings(settings);
  const client = new JevClient(resolved);
  return { ...resolved, sendRequest: (request, options) => client.ask(request, options) };
}

/** The proxy's Jev client. Its concurrency limit and circuit breaker are separate from the judge's. */
@Injectable()
export class UpstreamService {
  readonly layaEndpoint: Endpoint | undefined;
  private readonly baseUrl: string;
  private readonly model: string;
  readonly #serverKey: string | undefined;
  private readonly serverKeyClient: JevClient;
  private readonly passthroughClient: JevClient;
  private readonly callsPerMinute: number;
  private rateWindow = { endsAtMs: 0, calls: 0 };
  private readonly probes = new LRUCache<'jev', Promise<ProviderHealth>>({
    max: 1,
    ttl: probeTtlMs,
  });

  constructor(
    { settings: { jev, proxy } }: Runtime,
    @Inject(DistributedRateLimiter) private readonly rateLimiter: DistributedRateLimiter | null,
  ) {
    const settings = resolveJevSettings({ ...proxy.upstream, apiKey: '' });
    this.baseUrl = settings.baseUrl;
    this.model = settings.model;
    this.#serverKey = jev?.apiKey;
    this.serverKeyClient = new JevClient(settings);
    this.passthroughClient = new JevClient(settings);
    this.layaEndpoint = proxy.laya && createLayaEndpoint(proxy.laya);
    this.callsPerMinute = proxy.callsPerMinute;
  }

  get hasServerKey(): boolean {
    return this.#serverKey !== undefined;
  }

  get inFlight(): number {
    return this.serverKeyClient.getHealth().inFlight + this.passthroughClient.getHealth().inFlight;
  }

  getApiKey(caller: Caller): string {
    const key = findPassthroughKey(caller) ?? this.#serverKey;
    if (key === undefined) throw new HttpError(503, missingKeyMessage);
    return key;
  }

  getJevEndpoint(caller: Caller): Endpoint {
    return {
      baseUrl: this.baseUrl,
      model: this.model,
      apiKey: this.getApiKey(caller),
      sendRequest: (request, options) => this.acquireClient(options).ask(request, options),
    };
  }

  listModels(options: JevRequestOptions): Promise<ModelList> {
    return this.acquireClient(options).listModels(options);
  }

  checkHealth(): Promise<ProviderHealth> {
    const probe = this.probes.get('jev') ?? this.probeUpstream();
    this.probes.set('jev', probe, { noUpdateTTL: this.probes.has('jev') });
    return probe;
  }

  private acquireClient({ apiKey }: JevRequestOptions): JevClient {
    if (apiKey !== this.#serverKey) return this.passthroughClient;
    this.consumeQuota();
    return this.serverKeyClient;
  }

  /** Jev's rate limit is per key, so `callsPerMinute` reserves part of it for judgments. */
  private consumeQuota(): void {
    const { rateLimiter } = this;
    void rateLimiter?.syncIfStale();
    if (rateLimiter && rateLimiter.remainingPauseMs > 0)
      throw createRateLimitFailure('Jev has asked for a pause.', rateLimiter.remainingPauseMs);
    const now = performance.now();
    if (now >= this.rateWindow.endsAtMs) this.rateWindow = { endsAtMs: now + minuteMs, calls: 0 };
    if (++this.rateWindow.calls <= this.callsPerMinute) return;
    const detail = `The gateway is at its limit of ${this.callsPerMinute} Jev calls a minute (STANDING_PROXY_CALLS_PER_MINUTE).`;
    throw createRateLimitFailure(detail, this.rateWindow.endsAtMs - now);
  }

  /** Lists the models, which uses no tokens. A 404 means a live server without that route. */
  private async probeUpstream(): Promise<ProviderHealth> {
    const { baseUrl: url, model, serverKeyClient: client } = this;
    const details = { url, model, circuit: client.getHealth().circuit };
    const apiKey = this.#serverKey;
    if (!apiKey)
      return { status: 'unconfigured', latency_ms: null, message: missingKeyMessage, details };
    const startedAtMs = performance.now();
    const options = { apiKey, headers: buildViaHeaders(), disableRetries: true };
    const failure = await client.listModels(options).then(
      () => undefined,
      (error: JevFailure) => (error.upstream?.status === 404 ? undefined : error.failureCause),
    );
    return {
      status: failure ? 'unhealthy' : 'healthy',
      latency_ms: Math.round(performance.now() - startedAtMs),
      message: failure ? `Jev did not answer: ${failure}.` : 'Jev answered.',
      details,
    };
  }
}
