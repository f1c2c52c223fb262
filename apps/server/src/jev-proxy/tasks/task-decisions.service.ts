import { Injectable, type OnModuleInit } from '@nestjs/common';
import { defaultClientId, type TaskDecision, type TaskRequest } from '#contract';
import { decideTask, type TaskDependencies, TaskMismatchError } from '#jev-proxy/tasks';
import { type Caller, canActAsAgent } from '../../auth/caller.js';
import { GuardService } from '../../enforcement/guard.service.js';
import { JobsService } from '../../jobs/jobs.service.js';
import { DigestsService } from '../../ledger/digests.service.js';
import { LedgerService } from '../../ledger/ledger.service.js';
import { HttpError } from '../../platform/http/http-error.js';
import { AnswersService } from '../answers/answers.service.js';
import type { ScopedCaller } from '../scoped-caller.js';
import { getElapsedMs } from '../traces/trace.js';
import { TracesService } from '../traces/traces.service.js';
import { TasksRepository } from './tasks.repository.js';
import { TasksService } from './tasks.service.js';

const hourMs = 3_600_000;

@Injectable()
export class TaskDecisionsService implements OnModuleInit {
  constructor(
    private readonly tasks: TasksService,
    private readonly repository: TasksRepository,
    private readonly answers: AnswersService,
    private readonly traces: TracesService,
    private readonly guard: GuardService,
    private readonly ledger: LedgerService,
    private readonly digests: DigestsService,
    private readonly jobs: JobsService,
  ) {}

  onModuleInit(): void {
    this.jobs.schedulePeriodic('forget-task-retries', hourMs, () =>
      this.repository.deleteExpiredRetries(),
    );
  }

  async decideTask(client: ScopedCaller, body: TaskRequest): Promise<TaskDecision> {
    const { caller, scope } = client;
    const startMs = performance.now();
    const request = { ...body, client_id: resolveClientId(caller, body.client_id) };
    const [task, { policy: governing }] = await Promise.all([
      this.tasks.loadPolicy(request.task),
      this.ledger.reload(),
    ]);
    const dependencies: TaskDependencies = {
      policy: task,
      ...this.answers.createClients(client),
      classify: (command, cwd) => this.guard.classifyCommand(command, cwd, governing),
    };
    const decideAnew = (): Promise<TaskDecision> =>
      this.decideAndTrace(client, request, dependencies, startMs);
    if (request.idempotency_key == null) return decideAnew();

    const idParts = ['task', caller.id, request.idempotency_key];
    const retry = this.digests.buildRetry(idParts, { ...request, scope });
    const earlier = await this.repository.claimRetryKey(retry);
    if (earlier.request_digest !== retry.digest) {
      throw new HttpError(409, 'idempotency_key: it was already used for a different request.');
    }
    // A stored reply is reused only under the same policies. Failed decisions are not stored.
    const rulesDigest = this.digests.computeDigest([task, governing.digest]);
    if (earlier.reply && earlier.rules_digest === rulesDigest) return earlier.reply;
    const reply = await decideAnew();
    if (reply.value !== null) await this.repository.saveReply(retry.key, rulesDigest, reply);
    return reply;
  }

  private async decideAndTrace(
    client: ScopedCaller,
    request: TaskRequest & { client_id: string },
    dependencies: TaskDependencies,
    startMs: number,
  ): Promise<TaskDecision> {
    const { task, input, context, client_id } = request;
    const { exchange, ...outcome } = await decideTask(request, dependencies).catch((error) => {
      throw error instanceof TaskMismatchError ? new HttpError(400, error.message) : error;
    });
    const { action, value, confidence, raw_score, reason, provider, cached } = outcome;
    const latency_ms = getElapsedMs(startMs);
    const trace_id = await this.traces.recordTrace(client.caller, {
      ...{ task, input, context, client_id, latency_ms, scope: client.scope },
      ...{ action, value, confidence, raw_score, reason, provider, cached },
      ...exchange,
    });
    return { trace_id, task, ...outcome, latency_ms };
  }
}

/** An agent key always gets its agent's override, so that `client_id` cannot select a laxer one. */
function resolveClientId(caller: Caller, requestedId: string | null | undefined): string {
  const isDefault = requestedId == null || requestedId === defaultClientId;
  if (!isDefault && !canActAsAgent(caller, requestedId)) {
    throw new HttpError(403, `client_id: this key is for ${caller.agent_id} only. Leave it out.`);
  }
  return caller.agent_id ?? requestedId ?? defaultClientId;
}
