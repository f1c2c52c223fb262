import { setTimeout } from 'node:timers/promises';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { defaultScope, type OverrideReply, type OverrideRequest } from '#contract';
import type { WriteResult } from '#engine';
import {
  type AgentState,
  type Facts,
  getRootAgentId,
  listClosableFacts,
  type LedgerEvent,
  type OverrideBody,
  type RepairBody,
} from '#kernel';
import { type Caller, requireScope, toActor } from '../auth/caller.js';
import { JobQueue } from '../jobs/job-queue.js';
import { JobsService } from '../jobs/jobs.service.js';
import { DecisionsRepository } from '../ledger/decisions.repository.js';
import { EventsRepository } from '../ledger/events.repository.js';
import { createReasonPayload, LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { OverrideTargetsService } from './override-targets.service.js';

const repairTimeoutMs = 5_000;
const maxPollDelayMs = 200;
const boundKeyMessage = 'action: a revocation binds every scope, and this key is bound to some.';

@Injectable()
export class OverridesService implements OnModuleInit {
  constructor(
    private readonly ledger: LedgerService,
    private readonly decisions: DecisionsRepository,
    private readonly events: EventsRepository,
    private readonly queue: JobQueue,
    private readonly jobs: JobsService,
    private readonly targets: OverrideTargetsService,
  ) {}

  onModuleInit(): void {
    this.jobs.registerHandler('expire', (root) => this.recordDue('lapse', root));
    this.jobs.registerHandler('repair', async (root) => {
      while ((await this.recordDue('repair', root)).state.facts.pendingRepairs.length > 0);
    });
  }

  /** The override is committed before its job is queued, so the sweep recovers a lost repair job. */
  async applyOverride(caller: Caller, request: OverrideRequest): Promise<OverrideReply> {
    const { agent_id, action } = request;
    const scope = request.scope ?? defaultScope;
    requireScope(caller, scope);
    if (caller.scopes && action === 'revoke') throw new HttpError(403, boundKeyMessage);
    await this.decisions.requireAgentInScopes(caller, getRootAgentId(agent_id));
    await this.targets.validateTarget(caller, request, scope);
    const override = {
      agent_id,
      action,
      scope,
      by: toActor(caller),
      role: caller.role === 'reviewer' ? caller.role : undefined,
      supervision_seconds: request.supervision_seconds ?? undefined,
      supervisor: request.supervisor ?? undefined,
      tools: request.tools ?? undefined,
    };
    const text = createReasonPayload(request.reason);
    const { event } = await this.ledger.append({ agent_id, text }, (context, id) => {
      const keeps =
        action === 'restore'
          ? listKeptRevocations(context.state.facts, caller, agent_id, scope)
          : [];
      requireCurrentVersion(context.state, request, scope);
      return context.record({ type: 'override', id, ...override, keeps }, text);
    });
    const { id, keeps: kept } = event as LedgerEvent<OverrideBody>;
    if (action === 'suspend' || action === 'revoke') return { id, status: 'applied' };
    void this.queue.enqueueJobs([{ name: 'repair', root: getRootAgentId(agent_id) }]);
    const repair = await this.waitForRepair(id);
    return repair
      ? { id, status: 'applied', closed: repair.closed, kept }
      : { id, status: 'pending', kept };
  }

  private recordDue(type: 'repair' | 'lapse', agent_id: string): Promise<WriteResult> {
    return this.ledger.append({ agent_id }, (context, id) =>
      context.record({ type, id, agent_id }),
    );
  }

  /** Polls the ledger, because any replica may run the job. */
  private async waitForRepair(overrideId: string): Promise<RepairBody | undefined> {
    const deadline = performance.now() + repairTimeoutMs;
    for (let delayMs = 5; performance.now() < deadline; delayMs *= 1.5) {
      await setTimeout(Math.min(delayMs, maxPollDelayMs));
      // The override is committed, so an outage here means `pending`, not an error.
      const [repair] = await this.events.findReferencing([overrideId]).catch(() => []);
      if (repair?.type === 'repair') return repair;
    }
    return undefined;
  }
}

/**
 * Ids of the revocations that a restore by `caller` may not lift. An admin lifts any, and a reviewer
 * with no bound scopes those of reviewers. Throws if the restore would close nothing else.
 */
function listKeptRevocations(
  facts: Facts,
  caller: Caller,
  agentId: string,
  scope: string,
): string[] {
  if (caller.role === 'admin') return [];
  const isTargeted = (fact: { scope: string; path?: string }): boolean =>
    fact.scope === scope && (fact.path ?? agentId) === agentId;
  const kept = facts.revocations
    .filter(isTargeted)
    .filter(({ role }) => caller.scopes !== null || role !== 'reviewer');
  const targeted = [...listClosableFacts(facts), ...facts.limits, ...facts.revocations].filter(
    isTargeted,
  );
  if (kept.length === 0 || targeted.length > kept.length) return kept.map(({ id }) => id);
  throw new HttpError(
    403,
    caller.scopes
      ? boundKeyMessage
      : `action: only an admin key lifts the revocation ${kept[0]!.id}.`,
  );
}

function requireCurrentVersion(state: AgentState, request: OverrideRequest, scope: string): void {
  // The other actions may target an agent before its first call.
  if (state.version === 0 && request.action === 'restore') {
    throw new HttpError(
      404,
      `agent_id: no agent named ${getRootAgentId(request.agent_id)} has made a call.`,
    );
  }
  const seenVersion = request.state_version ?? Infinity;
  const { breaches, revocations, limits } = state.facts;
  const isInScope = (fact: { scope: string }): boolean => fact.scope === scope;
  const isRepair = request.action === 'restore' || request.action === 'narrow';
  const affectedFacts = {
    breach: breaches.filter(isInScope),
    revocation: isRepair ? revocations : [],
    limit: isRepair ? limits.filter(isInScope) : [],
  };
  for (const [name, facts] of Object.entries(affectedFacts)) {
    const unseen = facts.find(({ seq }) => seq > seenVersion);
    if (unseen) {
      throw new HttpError(
        409,
        `state_version: the ${name} ${unseen.id} came after version ${seenVersion}. Read it first.`,
      );
    }
  }
}
