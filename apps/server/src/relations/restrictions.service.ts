import { isDeepStrictEqual } from 'node:util';
import { Injectable } from '@nestjs/common';
import { type InferredRestriction, listInferredRestrictions } from '#context';
import type { RestrictionRequest, RestrictionsQuery, RestrictionView } from '#contract';
import { type ExplicitRestriction, formatPolicyLabel, matchesAny, matchesSelector } from '#kernel';
import { type Caller, canAccessScope, toActor } from '../auth/caller.js';
import { requireAgent, requireScope } from '../auth/caller.js';
import { createReasonPayload, LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { toExplicitResponse, toInferredResponse } from './restrictions.responses.js';

/** Bounded, because each call is checked against every restriction. */
const restrictionCountMax = 1_000;

type RestrictionFilter = Pick<RestrictionsQuery, 'agent_id' | 'scope' | 'session_id'>;

@Injectable()
export class RestrictionsService {
  constructor(private readonly ledger: LedgerService) {}

  async addRestriction(caller: Caller, request: RestrictionRequest): Promise<RestrictionView> {
    const { kind, targets, except, scope, agent_id: agent, reason } = request;
    requireScope(caller, scope);
    const optional = { ...(targets && { targets }), ...(except && { except }) };
    const restriction = { kind, ...optional, scope, ...(agent && { agent }) };
    const by = toActor(caller);
    let existing: ExplicitRestriction | undefined;
    const event = await this.ledger.changeGlobalState(({ restrictions = [] }, { policy }) => {
      if (!policy.context.enabled) {
        const label = formatPolicyLabel(policy);
        throw new HttpError(409, `Restrictions need context.enabled, which is false in ${label}.`);
      }
      existing = restrictions.find((other) =>
        isDeepStrictEqual(other, { ...restriction, id: other.id, by: other.by }),
      );
      if (existing) return undefined;
      if (restrictions.length < restrictionCountMax)
        return { type: 'restriction', restriction, by };
      throw new HttpError(409, `The limit of ${restrictionCountMax} restrictions is reached.`);
    }, createReasonPayload(reason));
    return toExplicitResponse(existing ?? { ...restriction, id: event!.id, by });
  }

  /** The explicit restrictions that match `filter`, then those inferred in its session. */
  async listRestrictions(caller: Caller, filter: RestrictionFilter): Promise<RestrictionView[]> {
    const { scope, session_id } = filter;
    const agent_id = filter.agent_id ?? caller.agent_id;
    if (agent_id) requireAgent(caller, agent_id);
    if (scope) requireScope(caller, scope);
    const explicit = (await this.loadExplicitRestrictions()).filter(
      (each) =>
        (scope ? matchesAny(scope, [each.scope]) : isVisible(caller, each)) &&
        (!agent_id || matchesSelector({ agent: each.agent }, { agent_id, scope: each.scope })),
    );
    let inferred: InferredRestriction[] = [];
    if (agent_id && session_id && scope) {
      await this.ledger.append({ agent_id }, ({ agentContext }) => {
        inferred = listInferredRestrictions(agentContext, { agent_id, session_id, scope });
        return undefined;
      });
    }
    return [...explicit.map(toExplicitResponse), ...inferred.map(toInferredResponse)];
  }

  async removeRestriction(caller: Caller, id: string): Promise<RestrictionView> {
    const restriction = (await this.loadExplicitRestrictions()).find(
      (each) => each.id === id.toLowerCase() && isVisible(caller, each),
    );
    if (!restriction)
      throw new HttpError(404, `There is no explicit restriction ${id} that this key may read.`);
    requireScope(caller, restriction.scope);
    const body = { type: 'restriction_end', about: restriction.id, by: toActor(caller) } as const;
    await this.ledger.changeGlobalState(() => body);
    return toExplicitResponse(restriction);
  }

  private async loadExplicitRestrictions(): Promise<ExplicitRestriction[]> {
    return (await this.ledger.reload()).globalState.restrictions ?? [];
  }
}

/** Whether the restriction's scope pattern and the caller's scopes overlap. */
const isVisible = (caller: Caller, { scope }: ExplicitRestriction): boolean =>
  canAccessScope(caller, scope) || caller.scopes!.some((own) => matchesAny(own, [scope]));
