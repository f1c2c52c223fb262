import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { SingleFlight } from '#common/single-flight';
import { defaultScope } from '#contract';
import type { Answers, Ask, JevRequest } from '#contract/jev';
import { type JevRequestOptions, redactRequest } from '#jev';
import type { ProviderClients } from '#jev-proxy/tasks';
import { matchesAny, type Policy } from '#kernel';
import { type ActiveConfiguration, LedgerWriter } from '#ledger';
import type { Caller } from '../../auth/caller.js';
import { HttpError } from '../../platform/http/http-error.js';
import type { ScopedCaller } from '../scoped-caller.js';
import { AnswerCacheRepository, type CacheLookup } from './answer-cache.repository.js';
import { buildViaHeaders } from './proxy-authentication.js';
import { type Endpoint, UpstreamService } from './upstream.service.js';

export interface AskOptions extends Omit<JevRequestOptions, 'apiKey'> {
  scope?: string;
  /** Defaults to Jev. */
  endpoint?: Endpoint;
}

export type AnswerResult = Answers & { cached: boolean; merged: boolean };

/** A call with no `scope` is blocked if any scope of its key is in `jev.off_in_scopes`. */
function isJevBlocked({ jev }: Policy, caller: Caller, scope: string | undefined): boolean {
  if (scope !== undefined || caller.scopes === null) {
    return matchesAny(scope ?? defaultScope, jev.off_in_scopes);
  }
  const { scopes } = caller;
  return (
    scopes.some((own) => matchesAny(own, jev.off_in_scopes)) ||
    jev.off_in_scopes.some((off) => matchesAny(off, scopes))
  );
}

@Injectable()
export class AnswersService {
  private readonly requests = new SingleFlight<Answers & { cached: boolean }>();
  private readonly lookups = new SingleFlight<CacheLookup>();
  // Coalesced, because reloads share the ledger's single connection with decisions.
  private readonly reloads = new SingleFlight<ActiveConfiguration>();

  constructor(
    private readonly upstream: UpstreamService,
    private readonly cache: AnswerCacheRepository,
    private readonly writer: LedgerWriter,
  ) {}

  createClients(client: ScopedCaller): ProviderClients & { ask: Ask } {
    const { layaEndpoint } = this.upstream;
    const askLaya = layaEndpoint && this.createAsk(client, layaEndpoint);
    return { ask: this.createAsk(client), askLaya };
  }

  /** A client that redacts, caches and coalesces, but records no trace. It throws cause codes. */
  createAsk({ caller, scope }: ScopedCaller, endpoint?: Endpoint): Ask {
    return async (request) => {
      if (!endpoint && !this.upstream.hasServerKey) throw new Error('no_judge');
      const options = { scope, endpoint, headers: buildViaHeaders() };
      const pending = this.getAnswers(caller, redactRequest(request), options);
      const { merged, ...answered } = await pending.catch((error: unknown) => {
        const isBlocked = error instanceof HttpError && error.status === 403;
        throw isBlocked ? new Error('off_in_scope') : error;
      });
      // A coalesced call used no tokens, like a cache hit.
      return { ...answered, cached: answered.cached || merged };
    };
  }

  async getAnswers(
    caller: Caller,
    redacted: JevRequest,
    { scope, endpoint = this.upstream.getJevEndpoint(caller), ...options }: AskOptions,
  ): Promise<AnswerResult> {
    const { apiKey, baseUrl } = endpoint;
    const { state, questions, model = endpoint.model } = redacted;
    // The key preserves order and whitespace, since both affect the model.
    const key = hash('sha256', JSON.stringify([baseUrl, apiKey, model, state, questions]));
    const memoryHit = this.cache.getFromMemory(key);
    if (memoryHit && !isJevBlocked(this.writer.activeConfiguration.policy, caller, scope)) {
      return { ...memoryHit, cached: true, merged: false };
    }
    const lookup = this.lookups.run(key, () => this.cache.loadFromDatabase(key));
    const { stored, globalStateVersion } = await lookup.result;
    // Reload if another replica switched the policy, so that no text is sent under a stale one.
    const { policy } =
      globalStateVersion === this.writer.activeConfiguration.globalState.version
        ? this.writer.activeConfiguration
        : await this.reloads.run(String(globalStateVersion), () => this.writer.reload()).result;
    if (isJevBlocked(policy, caller, scope)) {
      throw new HttpError(403, "The policy's jev.off_in_scopes keeps this scope's text from Jev.");
    }
    const { result, merged } = this.requests.run(key, async () => {
      const cacheHit = this.cache.getFromMemory(key) ?? stored;
      if (cacheHit) return { ...cacheHit, cached: true };
      const request = { state, questions, model };
      const answers = await endpoint.sendRequest(request, { apiKey, ...options });
      this.cache.setAnswers(key, answers);
      return { ...answers, cached: false };
    });
    const answers = await result;
    return { ...answers, merged: merged && !answers.cached };
  }
}
