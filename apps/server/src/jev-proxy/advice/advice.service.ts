import { setImmediate } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { sumBy } from '#common/statistics';
import type * as api from '#contract';
import type { Ask, JevRequest } from '#contract/jev';
import {
  type AdviceContext,
  buildRouteReport,
  classifyDecision,
  pruneTurns,
  routeQuery,
  verifyStatement,
} from '#jev-proxy/advice';
import type { builtInTasks, Provider, ProviderClients } from '#jev-proxy/tasks';
import type { Caller } from '../../auth/caller.js';
import { HttpError } from '../../platform/http/http-error.js';
import { AnswersService } from '../answers/answers.service.js';
import type { ScopedCaller } from '../scoped-caller.js';
import { TasksService } from '../tasks/tasks.service.js';
import { MetricsRepository } from '../traces/metrics.repository.js';
import type { Trace, TraceReceipt } from '../traces/trace.js';
import { classifyTaskPrefix, getElapsedMs } from '../traces/trace.js';
import { TracesService } from '../traces/traces.service.js';

/** Plus one request timeout, this stays under the 60 s timeout of MCP clients. */
const pruneDeadlineMs = 40_000;

type Exchange = Awaited<ReturnType<Ask>> &
  Pick<JevRequest, 'questions'> & { provider: Provider['name'] };

/** Questions and answers are stored only for a single exchange. Cached answers use no tokens. */
function summarizeExchanges(exchanges: Exchange[]): Partial<Trace> {
  const [first] = exchanges;
  if (!first) return {};
  const uncached = exchanges.filter(({ cached }) => !cached);
  const sumTokens = (field: keyof Exchange['usage']): number =>
    sumBy(uncached, ({ usage }) => usage[field] ?? 0);
  return {
    provider: first.provider,
    model: first.model,
    cached: uncached.length === 0,
    usage: { input_tokens: sumTokens('input_tokens'), output_tokens: sumTokens('output_tokens') },
    ...(exchanges.length === 1 && { questions: first.questions, answers: first.answers }),
  };
}

@Injectable()
export class AdviceService {
  constructor(
    private readonly answers: AnswersService,
    private readonly traces: TracesService,
    private readonly metrics: MetricsRepository,
    private readonly tasks: TasksService,
  ) {}

  /** The conversation itself is not stored. */
  pruneConversation(client: ScopedCaller, request: api.PruneRequest): Promise<api.PruneReply> {
    return this.runTask(
      'context-prune',
      client,
      (advisor) => pruneTurns(advisor, request, AbortSignal.timeout(pruneDeadlineMs)),
      ({ tokens, failure, turns }) => ({
        input: request.goal,
        action: tokens.saved > 0 ? 'truncate' : 'keep',
        reason: failure ? `provider_error: ${failure}` : undefined,
        context: { turns: request.turns.length, surviving: turns.length, tokens },
      }),
    );
  }

  verifyStatement(client: ScopedCaller, request: api.VerifyRequest): Promise<api.VerifyReply> {
    const { statement: input, context } = request;
    return this.runTask(
      'semantic-verify',
      client,
      (advisor) => verifyStatement(advisor, request),
      ({ action, reason }) => ({ input, context, action, reason }),
    );
  }

  routeQuery(client: ScopedCaller, request: api.RouteRequest): Promise<api.RouteReply> {
    return this.runTask(
      'semantic-route',
      client,
      (advisor) => routeQuery(advisor, request),
      ({ action, reason }) => ({ input: request.query ?? request.task, action, reason }),
    );
  }

  classifyDecision(client: ScopedCaller, request: api.ClassifyRequest): Promise<api.ClassifyReply> {
    const { decision, state, choices, errorCost } = request;
    return this.runWithTrace(
      client,
      ({ ask }) => classifyDecision(ask, request),
      ({ recommendation, threshold, failure }) => ({
        task: classifyTaskPrefix + errorCost,
        action: recommendation,
        input: decision,
        reason: failure ? `provider_error: ${failure}` : undefined,
        context: { state, threshold, routes: choices.map(({ id }) => id) },
      }),
    );
  }

  async recordRoute(caller: Caller, request: api.RouteTakenRequest): Promise<api.RouteTakenReply> {
    const { task, context } = await this.traces.getTrace(caller, request.trace_id);
    const routes = (context as { routes?: string[] } | null)?.routes;
    if (!task.startsWith(classifyTaskPrefix) || !routes) {
      throw new HttpError(
        404,
        'trace_id: that trace is no classification, or its text was erased.',
      );
    }
    if (!routes.includes(request.route)) {
      throw new HttpError(400, `route: expected one of ${routes.join(', ')}.`);
    }
    await this.traces.labelTrace(caller, request.trace_id, request.route);
    return { ...request, status: 'recorded' };
  }

  async getRouteReport(caller: Caller): Promise<api.RouteReport> {
    return buildRouteReport(await this.metrics.countRoutes(caller));
  }

  private async runTask<Reply>(
    task: keyof typeof builtInTasks,
    client: ScopedCaller,
    work: (advisor: AdviceContext) => Promise<Reply>,
    describe: (reply: Reply) => Omit<Trace, 'task' | 'latency_ms'>,
  ): Promise<Reply & TraceReceipt> {
    const policy = await this.tasks.loadPolicy(task);
    const client_id = client.caller.agent_id ?? undefined;
    return this.runWithTrace(
      client,
      (clients) => work({ ...clients, policy, client_id }),
      (reply) => ({ task, client_id, ...describe(reply) }),
    );
  }

  /** Runs `work` with the model clients for `caller`, and records one trace before returning. */
  private async runWithTrace<Reply>(
    { caller, scope }: ScopedCaller,
    work: (clients: ProviderClients & { ask: Ask }) => Promise<Reply>,
    describe: (reply: Reply) => Omit<Trace, 'latency_ms'>,
  ): Promise<Reply & TraceReceipt> {
    const { ask, askLaya } = this.answers.createClients({ caller, scope });
    const startMs = performance.now();
    const exchanges: Exchange[] = [];
    const recordExchanges =
      (provider: Provider['name'], send: Ask): Ask =>
      async (request) => {
        // Cache hits do not yield to the event loop, so a long prune would block decisions.
        await setImmediate();
        const answered = await send(request);
        exchanges.push({ ...answered, provider, questions: request.questions });
        return answered;
      };
    const reply = await work({
      ask: recordExchanges('jev', ask),
      askLaya: askLaya && recordExchanges('laya', askLaya),
    });
    const latency_ms = getElapsedMs(startMs);
    const trace = { ...summarizeExchanges(exchanges), ...describe(reply), scope, latency_ms };
    return { ...reply, latency_ms, trace_id: await this.traces.recordTrace(caller, trace) };
  }
}
