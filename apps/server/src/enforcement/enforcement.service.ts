import { Injectable } from '@nestjs/common';
import { type DecideRequest, type Decision, defaultScope } from '#contract';
import { type DecisionOutcome, type DecisionRequest, Engine, getCallIdentity } from '#engine';
import { newId } from '#ledger';
import { localInspector } from '#workspace';
import { type Caller, requireAgent, requireScope } from '../auth/caller.js';
import { InstructionsService } from '../judgment/instructions.service.js';
import { JudgmentService } from '../judgment/judgment.service.js';
import { DigestsService } from '../ledger/digests.service.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { Runtime } from '../platform/runtime.js';
import { getInstruments, withSpan } from '../platform/telemetry/instruments.js';
import { type LocalProject, LocalProjectsService } from '../policies/local-projects.service.js';
import { toDecisionResponse } from './decisions.responses.js';
import { GuardService } from './guard.service.js';
import { PastEventsRepository } from './past-events.repository.js';
import { RetrySerializer } from './retry-serializer.js';
import { StatsService } from './stats.service.js';

/**
 * Authorizes a request and passes it to the engine, which classifies it with `GuardService`, asks
 * `JudgmentService` if needed, and commits the decision through `LedgerService`.
 */
@Injectable()
export class EnforcementService {
  private readonly retrySerializer = new RetrySerializer<DecisionOutcome>();
  private readonly engine: Engine;

  constructor(
    private readonly runtime: Runtime,
    private readonly guard: GuardService,
    private readonly digests: DigestsService,
    private readonly instructions: InstructionsService,
    private readonly stats: StatsService,
    private readonly projects: LocalProjectsService,
    ledger: LedgerService,
    judgments: JudgmentService,
    pastEvents: PastEventsRepository,
  ) {
    this.engine = new Engine({
      store: ledger,
      classifyCall: (request, settings, answers) => guard.classifyCall(request, settings, answers),
      judge: judgments.isEnabled ? judgments : undefined,
      loadSession: (call, version, policy) => judgments.loadSession(call, version, policy),
      pastEvents,
    });
  }

  decide(caller: Caller, request: DecideRequest): Promise<Decision> {
    return withSpan('standing.decide', async (span) => {
      const startMs = performance.now();
      let local: LocalProject | undefined;
      const outcome = await this.retrySerializer.run(request, async () => {
        const call = await this.buildDecisionRequest(caller, request);
        if (caller.isLocal) {
          local = await this.projects.loadProject(call.location.workspace ?? call.location.cwd);
          call.project = local.project;
        }
        return this.engine.decideCall(call);
      });
      if (!outcome.event)
        throw new HttpError(
          503,
          'The policy changed during every attempt to decide this call. Try again.',
        );
      const { status, event, details } = outcome;
      const durationMs = performance.now() - startMs;
      if (status === 'recorded') this.stats.countDecision(event, durationMs);
      const { id, agent_id, scope, tool, verdict, reason } = event;
      const attributes = { decision_id: id, agent_id, scope, tool, verdict, reason };
      span?.setAttributes(attributes);
      this.runtime.log.debug(attributes, 'decided');
      getInstruments().decisions.add(1, { verdict, reason });
      getInstruments().decisionSeconds.record(durationMs / 1_000);
      return toDecisionResponse(event, { details, warning: local?.warning });
    });
  }

  private async buildDecisionRequest(
    caller: Caller,
    request: DecideRequest,
  ): Promise<DecisionRequest> {
    const { agent_id, session_id, tool, call_id, task_author } = request;
    const scope = request.scope ?? defaultScope;
    requireAgent(caller, agent_id);
    requireScope(caller, scope);
    const task = request.task?.trim();
    const instruction = task ? { agent_id, session_id, scope, task, task_author } : undefined;
    let digest: string | undefined;
    return {
      id: newId(),
      agent_id,
      session_id,
      scope,
      tool,
      input: request.input ?? {},
      principal: request.principal ?? undefined,
      attended: request.attended ?? undefined,
      callId: call_id ?? undefined,
      location: this.guard.getLocation(request.cwd ?? undefined, request.workspace ?? undefined),
      digestKey: this.digests.contextKey,
      digest: () => (digest ??= this.digests.computeDigest(getCallIdentity(request, scope))),
      retry: call_id
        ? this.digests.buildRetry(['call', agent_id, session_id, call_id], request)
        : undefined,
      instruction:
        instruction &&
        (await this.instructions.prepareInstruction(caller, instruction, 'with a call')),
      inspector: caller.isLocal ? localInspector : undefined,
      requiresTask: !caller.sets_task,
    };
  }
}
