import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import type { Providers, ProxyReply, Readiness } from '#contract';
import type { JevRequest } from '#contract/jev';
import { JevFailure, type ModelList, redactRequest } from '#jev';
import type { Caller } from '../../auth/caller.js';
import { HealthRepository } from '../../platform/database/health.repository.js';
import { HttpError } from '../../platform/http/http-error.js';
import { Runtime } from '../../platform/runtime.js';
import type { ScopedCaller } from '../scoped-caller.js';
import { MetricsService } from '../traces/metrics.service.js';
import { getElapsedMs, type Trace, type TraceReceipt } from '../traces/trace.js';
import { TracesService } from '../traces/traces.service.js';
import { flagUncertainAnswers, forwardFailure } from './answers.responses.js';
import { AnswersService } from './answers.service.js';
import { buildViaHeaders, findPassthroughKey } from './proxy-authentication.js';
import { UpstreamService } from './upstream.service.js';

const defaultModel = 'jev-latest';

function describeFailure(error: unknown): string {
  if (error instanceof HttpError) return error.message;
  if (!(error instanceof JevFailure)) throw error;
  return `provider_error: ${error.failureCause}${error.upstream ? ` (${error.upstream.status})` : ''}`;
}

/** Serves Jev's own routes, with Jev's own error responses, and reports the proxy's health. */
@Injectable()
export class ProxyService {
  constructor(
    private readonly runtime: Runtime,
    private readonly answers: AnswersService,
    private readonly upstream: UpstreamService,
    private readonly traces: TracesService,
    private readonly metrics: MetricsService,
    private readonly health: HealthRepository,
  ) {}

  async askJev(
    { caller, scope }: ScopedCaller,
    request: JevRequest,
    reply: FastifyReply,
  ): Promise<ProxyReply | string> {
    const startMs = performance.now();
    const recordTrace = async (
      outcome: Omit<Trace, 'task' | 'latency_ms'>,
    ): Promise<TraceReceipt> => {
      const latency_ms = getElapsedMs(startMs);
      const trace = { task: 'systemone', scope, latency_ms, ...outcome };
      const trace_id = await this.traces.recordRedacted(caller, trace);
      reply.headers({
        'x-standing-trace-id': trace_id,
        'x-fuse-latency-ms': latency_ms,
        'x-jevfuse-latency-ms': latency_ms,
      });
      return { latency_ms, trace_id };
    };

    let text: Pick<Trace, 'input' | 'questions'> = {};
    let answered;
    try {
      const redacted = redactRequest({ ...request, model: request.model ?? defaultModel });
      text = { input: redacted.state, questions: redacted.questions };
      const options = { scope, headers: buildViaHeaders(reply.request), disableRetries: true };
      answered = await this.answers.getAnswers(caller, redacted, options);
    } catch (error) {
      // A passthrough caller is unauthenticated until Jev accepts its key, so its text is dropped.
      if (findPassthroughKey(caller)) text = {};
      await recordTrace({ action: 'error', reason: describeFailure(error), ...text });
      return this.forwardError(error, caller, reply);
    }
    const flagged = flagUncertainAnswers(answered.answers);
    const action = flagged.governed ? 'ask' : 'answered';
    const receipt = await recordTrace({ action, ...text, ...answered });
    const { model, usage, cached } = answered;
    return { model, ...flagged, usage, cached, ...receipt };
  }

  async listModels(caller: Caller, reply: FastifyReply): Promise<ModelList | string> {
    const apiKey = this.upstream.getApiKey(caller);
    try {
      const headers = buildViaHeaders(reply.request);
      return await this.upstream.listModels({ apiKey, headers, disableRetries: true });
    } catch (error) {
      return this.forwardError(error, caller, reply);
    }
  }

  async checkReadiness(): Promise<Readiness> {
    await this.health.checkWritable();
    const provider = await this.upstream.checkHealth();
    const { ownKeys } = this.runtime.settings.proxy;
    const ready = provider.status === 'unconfigured' ? ownKeys : provider.status === 'healthy';
    return { ready, provider };
  }

  async getProviders(caller: Caller): Promise<Providers> {
    const [health, { batcher }] = await Promise.all([
      this.upstream.checkHealth(),
      this.metrics.getMetrics(caller),
    ]);
    // Calls are never delayed for batching.
    const queue = { current_window_ms: 0, current_queue_depth: this.upstream.inFlight };
    return { active_provider: 'jev', health, batcher_stats: { ...batcher, ...queue } };
  }

  private forwardError(error: unknown, caller: Caller, reply: FastifyReply): string {
    if (!(error instanceof JevFailure)) throw error;
    return forwardFailure(error, reply, error.upstream && this.upstream.getApiKey(caller));
  }
}
