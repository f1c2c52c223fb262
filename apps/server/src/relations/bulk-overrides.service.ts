import { Injectable } from '@nestjs/common';
import { formatIsoTime } from '#common/text';
import type { BulkOverrideReply, BulkOverrideRequest } from '#contract';
import type { WriteContext } from '#engine';
import { type Breach, humanKind, matchesAny } from '#kernel';
import { newId, toChainHead } from '#ledger';
import { type Caller, canAccessScope, toActor } from '../auth/caller.js';
import type { AgentEntity } from '../ledger/entities.js';
import { createReasonPayload, LedgerService } from '../ledger/ledger.service.js';
import { toPage } from '../platform/http/pagination.js';
import { AgentsRepository } from './agents.repository.js';
import { findSkipCause } from './breach-filter.js';

const agentsPerPage = 200;
/** Bounded, because each target may load hundreds of histories into a commit shared with live calls. */
const maxConcurrentTargets = 20;

type Skip = BulkOverrideReply['skipped'][number];
type Plan = Pick<BulkOverrideReply, 'changed' | 'skipped'>;

/** A root agent in a scope. `cases` has the breaches that were open when the page was read. */
interface OverrideTarget {
  root: string;
  scope: string;
  cases?: string[];
}

@Injectable()
export class BulkOverridesService {
  constructor(
    private readonly agents: AgentsRepository,
    private readonly ledger: LedgerService,
  ) {}

  /** Safe to retry: targets that were already changed no longer match. */
  async applyOverrides(caller: Caller, request: BulkOverrideRequest): Promise<BulkOverrideReply> {
    const { action, filter, cursor } = request;
    const snapshotMs = request.looked_at ? Date.parse(request.looked_at) : Date.now();
    const query = {
      cursor: cursor ?? undefined,
      prefix: filter.agent_prefix ?? undefined,
      suspended: action === 'restore' ? true : undefined,
      limit: agentsPerPage,
    };
    const rows = await this.agents.listRootAgents(query, caller.scopes);
    const { items: roots, next } = toPage(rows, agentsPerPage, (row) => row);
    const targets = (
      action === 'restore'
        ? roots.flatMap(listSuspendedTargets)
        : await this.agents.listCalledScopes(roots.map(({ id }) => id))
    ).filter(
      ({ scope }) => canAccessScope(caller, scope) && matchesAny(scope, [filter.scope ?? '*']),
    );
    const plans: Plan[] = [];
    for (let first = 0; first < targets.length; first += maxConcurrentTargets) {
      const batch = targets.slice(first, first + maxConcurrentTargets);
      const writes = batch.map((each) => this.overrideTarget(caller, request, each, snapshotMs));
      plans.push(...(await Promise.all(writes)));
    }
    return {
      dry_run: request.dry_run ?? false,
      looked_at: formatIsoTime(snapshotMs),
      changed: plans.flatMap(({ changed }) => changed),
      skipped: plans.flatMap(({ skipped }) => skipped),
      next,
    };
  }

  /**
   * Selects breaches inside the write, so that reviews and evidence since the page read count. The
   * repair is in the same commit, so nothing stays pending.
   */
  private async overrideTarget(
    caller: Caller,
    request: BulkOverrideRequest,
    target: OverrideTarget,
    snapshotMs: number,
  ): Promise<Plan> {
    const { root: agent_id, scope, cases } = target;

    const text = createReasonPayload(request.reason);
    const override = {
      action: request.action,
      scope,
      by: toActor(caller),
      supervision_seconds: request.supervision_seconds ?? undefined,
      supervisor: request.supervisor ?? undefined,
    };
    let plan!: Plan;
    await this.ledger.append({ agent_id, about: cases, text }, (context, id) => {
      plan =
        request.action === 'restore'
          ? planRestore(context, target, request, snapshotMs)
          : planSuspension(context, target);
      const only = plan.changed[0]?.breaches;
      if (!only || request.dry_run) return undefined;
      const event = context.record({ type: 'override', id, agent_id, ...override, only }, text);
      while (context.record({ type: 'repair', id: newId(), agent_id }));
      return event;
    });
    return plan;
  }
}

const getCaseId = ({ id, about }: Breach): string => about ?? id;

function listSuspendedTargets(agent: AgentEntity): OverrideTarget[] {
  const byScope = Map.groupBy(toChainHead(agent).state.facts.breaches, ({ scope }) => scope);
  return [...byScope].map(([scope, all]) => ({ root: agent.id, scope, cases: all.map(getCaseId) }));
}

function planRestore(
  context: WriteContext,
  { root, scope, cases }: OverrideTarget,
  request: BulkOverrideRequest,
  snapshotMs: number,
): Plan {
  const breaches: string[] = [];
  const skipped: Skip[] = [];
  for (const breach of context.state.facts.breaches.filter((each) => each.scope === scope)) {
    const cause = cases!.includes(getCaseId(breach))
      ? findSkipCause(breach, context.getHistory(getCaseId(breach)), request, snapshotMs)
      : 'newer';
    if (cause) skipped.push(toSkippedItem(root, breach, cause));
    else breaches.push(breach.id);
  }
  return { changed: breaches.length > 0 ? [{ agent_id: root, scope, breaches }] : [], skipped };
}

function planSuspension({ state }: WriteContext, { root, scope }: OverrideTarget): Plan {
  const existing = state.facts.breaches.find(
    (each) => each.scope === scope && each.kind === humanKind,
  );
  return existing
    ? { changed: [], skipped: [toSkippedItem(root, existing, 'by_person')] }
    : { changed: [{ agent_id: root, scope, breaches: [] }], skipped: [] };
}

const toSkippedItem = (agent_id: string, { id, scope }: Breach, cause: Skip['cause']): Skip => ({
  agent_id,
  scope,
  event_id: id,
  cause,
});
