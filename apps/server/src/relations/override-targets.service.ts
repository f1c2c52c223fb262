import { Injectable } from '@nestjs/common';
import type { OverrideRequest } from '#contract';
import { getRootAgentId, listClosableFacts } from '#kernel';
import { toChainHead } from '#ledger';
import { type Caller, canAccessScope } from '../auth/caller.js';
import { LiteralNamesPipe } from '../ledger/literal-names.pipe.js';
import { HttpError } from '../platform/http/http-error.js';
import { AgentsRepository } from './agents.repository.js';

const maxListedNames = 10;

const formatNames = (names: string[]): string =>
  [...new Set(names)].slice(0, maxListedNames).join(', ');

/** Rejects an override that would report success without the effect that its caller intends. */
@Injectable()
export class OverrideTargetsService {
  constructor(
    private readonly agents: AgentsRepository,
    private readonly literalNames: LiteralNamesPipe,
  ) {}

  async validateTarget(caller: Caller, request: OverrideRequest, scope: string): Promise<void> {
    if (request.action === 'restore') await this.validateRestore(caller, request.agent_id, scope);
    else await this.literalNames.rejectPatterns(request);
  }

  /** A restore that lifts nothing is valid only to start Supervision, or as a retry. */
  private async validateRestore(caller: Caller, agentId: string, scope: string): Promise<void> {
    const root = getRootAgentId(agentId);
    const agent = await this.agents.findAgent(root);
    if (!agent) return;
    const { facts } = toChainHead(agent).state;
    const restrictions = [...facts.revocations, ...facts.limits];
    const liftable = [
      ...listClosableFacts(facts),
      ...restrictions.filter(({ path }) => path === agentId),
    ];
    const isInScope = (fact: { scope: string }): boolean => fact.scope === scope;
    const isRepeat = facts.supervisions.some(isInScope) && !restrictions.some(isInScope);
    if (isRepeat || liftable.some(isInScope)) return;

    const isVisible = (fact: { scope: string }): boolean => canAccessScope(caller, fact.scope);
    const remaining = [...facts.breaches, ...restrictions]
      .filter(isVisible)
      .map((fact) => `${'path' in fact ? fact.path : root} in ${fact.scope}`);
    if (remaining.length > 0) {
      throw new HttpError(
        409,
        `${agentId} has nothing to restore in ${scope}. These can be restored: ${formatNames(remaining)}.`,
      );
    }
    const called = (await this.agents.listCalledScopes([root])).filter(isVisible);
    if (called.some(isInScope)) return;
    throw new HttpError(
      404,
      `scope: ${root} has made no call in ${scope}. Its scopes: ${formatNames(called.map((row) => row.scope)) || 'none'}.`,
    );
  }
}
