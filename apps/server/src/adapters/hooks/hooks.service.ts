import { Injectable } from '@nestjs/common';
import { type Environment, loadConnection, loadProfile } from '#config';
import * as api from '#contract';
import { IdempotencyConflictError } from '#engine';
import type { HookClient, HookContext, HookReply, HookService, Payload } from '#integrations/hooks';
import { handleHookPayload, identifyClient } from '#integrations/hooks';
import type { Caller } from '../../auth/caller.js';
import { KeysService } from '../../auth/keys.service.js';
import { hashSecret } from '../../auth/secret.js';
import { EnforcementService } from '../../enforcement/enforcement.service.js';
import { InstructionsService } from '../../judgment/instructions.service.js';
import { JudgmentService } from '../../judgment/judgment.service.js';
import { HttpError } from '../../platform/http/http-error.js';
import { validateRequest } from '../../platform/http/schema.pipe.js';
import { Runtime } from '../../platform/runtime.js';
import { RestrictionsService } from '../../relations/restrictions.service.js';
import { OutcomesService } from '../../reviews/outcomes.service.js';

/** Runs the hook logic in process, which avoids a child process and a second HTTP request. */
@Injectable()
export class HooksService {
  constructor(
    private readonly runtime: Runtime,
    private readonly keys: KeysService,
    private readonly enforcement: EnforcementService,
    private readonly instructions: InstructionsService,
    private readonly judgments: JudgmentService,
    private readonly outcomes: OutcomesService,
    private readonly restrictions: RestrictionsService,
  ) {}

  async handleClaudeHook(caller: Caller, payload: unknown): Promise<object> {
    const getContext = (client: HookClient): HookContext => this.createHookContext(caller, client);
    const { output } = await handleHookPayload(getContext, 'claude', payload);
    return output ?? {};
  }

  /** Acts as the Node hook would in this home: with the key in the profile of the calling client. */
  async handleLocalHook(
    client: HookClient,
    payload: Payload,
    eventName: string | undefined,
  ): Promise<HookReply> {
    const { home } = this.runtime.settings;
    const env: Environment = { STANDING_HOME: home };
    if (!loadConnection(env).socketPath)
      throw new HttpError(409, "STANDING_URL in the home's .env names the service for hooks.");
    const callingClient = identifyClient(client, payload);
    const profile = loadProfile(env, callingClient);
    const caller = await this.keys.findCaller(hashSecret(profile.key ?? ''));
    if (caller?.role !== 'agent' && caller?.role !== 'gateway' && caller?.role !== 'admin')
      throw new HttpError(401, `The key of ${callingClient} is unknown, revoked or cannot decide.`);
    const context: HookContext = {
      home,
      client: callingClient,
      canQueuePrompts: true,
      canReadTranscripts: true,
      service: this.createHookService({ ...caller, isLocal: true }),
      getProfile: () => profile,
    };
    return handleHookPayload(() => context, client, payload, eventName);
  }

  private createHookContext(caller: Caller, client: HookClient): HookContext {
    const { home } = this.runtime.settings;
    return {
      home,
      client,
      canQueuePrompts: false,
      canReadTranscripts: false,
      // A queued prompt is from the command hook, whose key may set the task.
      service: this.createHookService(caller, { ...caller, sets_task: true }),
      getProfile() {
        const { agent_id, skip_prompts } = loadProfile({ STANDING_HOME: home }, client);
        return { agent_id: caller.agent_id ?? agent_id, skip_prompts };
      },
    };
  }

  /** `queueCaller` records the prompts that are queued in the session store. */
  private createHookService(caller: Caller, queueCaller = caller): HookService {
    return {
      getStatus: () => Promise.resolve({ jev: this.judgments.getStatus(), caller }),
      recordInstruction: (request, source) =>
        this.instructions.addInstruction(
          source === 'kept' ? queueCaller : caller,
          validateRequest(api.instructionRequest, request),
        ),
      listRestrictions: (session) => this.restrictions.listRestrictions(caller, session),
      decide: async (request) => {
        try {
          return await this.enforcement.decide(caller, validateRequest(api.decideRequest, request));
        } catch (error) {
          // On status 409 the hook retries a reused `call_id` as a new call.
          throw error instanceof IdempotencyConflictError
            ? new HttpError(409, error.message)
            : error;
        }
      },
      recordOutcome: (request) =>
        this.outcomes.recordOutcome(caller, validateRequest(api.outcomeRequest, request)),
    };
  }
}
