import { Injectable } from '@nestjs/common';
import type { GrantRequest, GrantsQuery, GrantView, Page } from '#contract';
import { builtInRules } from '#guard';
import type { GlobalState, Policy } from '#kernel';
import { type Caller, canAccessScope, requireScope, toActor } from '../auth/caller.js';
import { createReasonPayload, LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { toPage } from '../platform/http/pagination.js';
import { type ActiveGrant, toGrantResponse } from './reviews.responses.js';

const defaultSeconds = 3_600;
/** Bounded, because each call is checked against every grant. */
const maxGrants = 1_000;

@Injectable()
export class GrantsService {
  constructor(private readonly ledger: LedgerService) {}

  async createGrant(caller: Caller, request: GrantRequest): Promise<GrantView> {
    const { rule, scope, agent_id: agent, seconds, reason } = request;
    requireScope(caller, scope);
    requireGrantable(rule, (await this.ledger.reload()).policy);
    const by = toActor(caller);
    const until = Date.now() + (seconds ?? defaultSeconds) * 1_000;
    const grant = { rule, scope, ...(agent && { agent }), until };
    const event = await this.ledger.changeGlobalState((state, { now }) => {
      if (listActiveGrants(state, now).length < maxGrants) return { type: 'grant', grant, by };
      throw new HttpError(409, `The limit of ${maxGrants} grants is reached. End one first.`);
    }, createReasonPayload(reason));
    return toGrantResponse({ ...grant, id: event!.id, by });
  }

  async listGrants(caller: Caller, query: GrantsQuery): Promise<Page<GrantView>> {
    const { scope, cursor = '', limit } = query;
    const grants = (await this.loadVisibleGrants(caller))
      .filter((grant) => grant.id > cursor && (scope === undefined || grant.scope === scope))
      .sort((one, other) => (one.id < other.id ? -1 : 1));
    return toPage(grants, limit, toGrantResponse);
  }

  async endGrant(caller: Caller, id: string): Promise<GrantView> {
    const grants = await this.loadVisibleGrants(caller);
    const grant = grants.find((each) => each.id === id.toLowerCase());
    if (!grant) throw new HttpError(404, `There is no live grant ${id} that this key may read.`);
    const by = toActor(caller);
    await this.ledger.changeGlobalState(() => ({ type: 'grant_end', about: grant.id, by }));
    return toGrantResponse({ ...grant, until: Date.now() });
  }

  private async loadVisibleGrants(caller: Caller): Promise<ActiveGrant[]> {
    const grants = listActiveGrants((await this.ledger.reload()).globalState, Date.now());
    return grants.filter(({ scope }) => canAccessScope(caller, scope));
  }
}

const listActiveGrants = ({ grants }: GlobalState, now: number): ActiveGrant[] =>
  grants.filter(({ until }) => now < until);

function requireGrantable(id: string, { guard: { rules, reclass } }: Policy): void {
  const rule = rules.find((own) => own.id === id) ?? builtInRules.get(id);
  if (!rule) {
    throw new HttpError(
      400,
      `rule: the guard has no rule ${id}. "standing guard COMMAND" names a command's rule.`,
    );
  }
  if ((Object.hasOwn(reclass, id) ? reclass[id] : rule.class) === 'catastrophic') {
    throw new HttpError(400, `rule: ${id} is catastrophic, and cannot be granted.`);
  }
}
