import { Injectable } from '@nestjs/common';
import type * as api from '#contract';
import { type CallSelector, isSameOrDescendantAgent, matchesAny } from '#kernel';
import { type Caller, canAccessScope, canActAsAgent, toActor } from '../auth/caller.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { toPage } from '../platform/http/pagination.js';
import { toStopResponse } from './policies.responses.js';
import { ShadowRepository } from './shadow.repository.js';

/** Bounded, because each call is matched against every target. */
const maxTargets = 1_000;
const summaryDays = 7;
const summaryStopCount = 5;
const dayMs = 86_400_000;

@Injectable()
export class ShadowService {
  constructor(
    private readonly ledger: LedgerService,
    private readonly shadow: ShadowRepository,
  ) {}

  async setShadowMode(caller: Caller, request: api.ShadowRequest): Promise<api.ShadowReply> {
    const { on, agent_id, scope } = request;
    const target = { agent: agent_id ?? undefined, scope: scope ?? undefined };
    const event = await this.ledger.changeGlobalState(({ shadows }) => {
      const isOn = shadows.some((old) => old.agent === target.agent && old.scope === target.scope);
      if (isOn === on) return undefined;
      if (on && shadows.length >= maxTargets) {
        throw new HttpError(
          409,
          `Shadow mode takes up to ${maxTargets} targets. Cover many with one scope that ends in *.`,
        );
      }
      return { type: 'shadow', target, on, by: toActor(caller) };
    });
    return { changed: event !== undefined, targets: await this.listTargets(caller) };
  }

  async listTargets(caller: Caller): Promise<api.ShadowTarget[]> {
    const { shadows } = (await this.ledger.reload()).globalState;
    return shadows
      .filter((target) => isTargetVisible(target, caller))
      .map(({ agent = null, scope = null }) => ({ agent_id: agent, scope }));
  }

  async listStops(caller: Caller, query: api.ShadowStopsQuery): Promise<api.Page<api.ShadowStop>> {
    const rows = await this.shadow.listStops(caller, { ...query, limit: query.limit + 1 });
    return toPage(rows, query.limit, toStopResponse);
  }

  async getSummary(caller: Caller): Promise<api.ShadowSummary> {
    const firstDay = Math.floor(Date.now() / dayMs) - summaryDays + 1;
    const stopped = await this.shadow.countStops(caller, firstDay);
    const newest =
      stopped.length > 0 ? await this.shadow.listStops(caller, { limit: summaryStopCount }) : [];
    return {
      targets: (await this.listTargets(caller)).length,
      days: summaryDays,
      stopped,
      newest: newest.filter(({ at }) => at >= firstDay * dayMs).map(toStopResponse),
    };
  }
}

/** Whether the selector matches any call that `caller` may read. */
const isTargetVisible = ({ agent, scope }: CallSelector, caller: Caller): boolean =>
  (agent === undefined ||
    canActAsAgent(caller, agent) ||
    isSameOrDescendantAgent(caller.agent_id!, agent)) &&
  (scope === undefined ||
    canAccessScope(caller, scope) ||
    caller.scopes!.some((own) => matchesAny(own, [scope])));
