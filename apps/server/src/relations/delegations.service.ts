import { Injectable } from '@nestjs/common';
import { type DelegationRequest, delegationsMax, type DelegationView } from '#contract';
import type { Delegation, DelegationBody, LedgerEvent } from '#kernel';
import { getRootAgentId, isSameDelegationKey, toDelegation } from '#kernel';
import {
  type Caller,
  canAccessScope,
  canActAsAgent,
  requireAgent,
  requireScope,
  toActor,
} from '../auth/caller.js';
import { EventsRepository } from '../ledger/events.repository.js';
import { createReasonPayload, LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { isDelegationVisible, toDelegationResponse } from './delegations.responses.js';

@Injectable()
export class DelegationsService {
  constructor(
    private readonly ledger: LedgerService,
    private readonly events: EventsRepository,
  ) {}

  /** A call must pass every ancestor's delegation, so a new one can widen only the one it replaces. */
  async createDelegation(caller: Caller, request: DelegationRequest): Promise<DelegationView> {
    const { agent_id, tools, scopes, seconds, reason } = request;
    requireAgent(caller, agent_id);
    if (agent_id === caller.agent_id) {
      throw new HttpError(
        403,
        `agent_id: an agent delegates only to its sub-agents, such as ${agent_id}/helper.`,
      );
    }
    for (const scope of scopes ?? []) requireScope(caller, scope);
    const grantor = getGrantor(caller);

    const text = createReasonPayload(reason);
    const { event } = await this.ledger.append({ agent_id, text }, (context, id) => {
      requireCapacity(context.state.facts.delegations, { path: agent_id, ...grantor });
      const until = seconds ? context.now + seconds * 1_000 : undefined;
      const bounds = { tools: tools ?? undefined, scopes: scopes ?? undefined, until };
      return context.record({ type: 'delegation', id, agent_id, ...grantor, ...bounds }, text);
    });
    return toDelegationResponse(toDelegation(event as LedgerEvent<DelegationBody>));
  }

  async endDelegation(caller: Caller, ends: string): Promise<DelegationView> {
    const [event] = await this.events.findByIds([ends]);
    const notFound = new HttpError(
      404,
      `There is no delegation ${ends} in force that this key may read.`,
    );
    if (event?.type !== 'delegation' || !canActAsAgent(caller, event.agent_id)) throw notFound;
    const delegation = toDelegation(event);
    if (!isDelegationVisible(caller, delegation)) throw notFound;
    requireAuthority(caller, delegation);
    const { agent_id } = event;
    await this.ledger.append({ agent_id }, (context, id) => {
      if (!context.state.facts.delegations.some((each) => each.id === ends)) throw notFound;
      return context.record({ type: 'delegation', id, agent_id, ...getGrantor(caller), ends });
    });
    return toDelegationResponse(delegation);
  }
}

const getGrantor = (caller: Caller): Pick<DelegationBody, 'by' | 'parent' | 'binds'> => ({
  by: toActor(caller),
  parent: caller.agent_id ?? undefined,
  binds: caller.scopes?.toSorted(),
});

function requireCapacity(
  delegations: Delegation[],
  next: Parameters<typeof isSameDelegationKey>[0],
): void {
  const isByPerson = next.parent === undefined;
  const others = delegations.filter(
    (existing) =>
      (existing.parent === undefined) === isByPerson && !isSameDelegationKey(next, existing),
  );
  if (others.length < delegationsMax) return;
  throw new HttpError(
    409,
    `${getRootAgentId(next.path)} is at the limit of ${delegationsMax} delegations from ${isByPerson ? 'people' : 'agents'}. Lift one whose agent has finished.`,
  );
}

function requireAuthority(caller: Caller, { parent, binds = ['*'] }: Delegation): void {
  if (caller.agent_id !== null && (parent === undefined || !canActAsAgent(caller, parent))) {
    throw new HttpError(403, 'An agent cannot lift what a person, or an agent above it, has set.');
  }
  if (!binds.every((scope) => canAccessScope(caller, scope))) {
    throw new HttpError(403, 'This delegation also holds in scopes that this key is not bound to.');
  }
}
