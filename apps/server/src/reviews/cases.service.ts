import { Injectable } from '@nestjs/common';
import type { ReviewCase, ReviewQueue, ReviewsQuery } from '#contract';
import { type Caller, canAccessScope } from '../auth/caller.js';
import { SessionsRepository } from '../judgment/sessions.repository.js';
import { DecisionsRepository } from '../ledger/decisions.repository.js';
import { EventsRepository } from '../ledger/events.repository.js';
import { ReviewQueueRepository } from './review-queue.repository.js';
import { ReviewWaitersService } from './review-waiters.service.js';
import { toCaseResponse, truncateCase } from './reviews.responses.js';

@Injectable()
export class CasesService {
  constructor(
    private readonly decisions: DecisionsRepository,
    private readonly queue: ReviewQueueRepository,
    private readonly waiters: ReviewWaitersService,
    private readonly events: EventsRepository,
    private readonly sessions: SessionsRepository,
  ) {}

  async listCases(caller: Caller, query: ReviewsQuery): Promise<ReviewQueue> {
    const page = await this.queue.listWaiting(query, caller.scopes);
    const items: ReviewCase[] = [];
    // Sequential, because one call's text may be several megabytes.
    for (const id of page.items) items.push(truncateCase(await this.loadCase(caller, id, true)));
    return { ...page, items };
  }

  async getCase(caller: Caller, caseId: string, waitSeconds: number): Promise<ReviewCase> {
    const { id } = await this.decisions.getOpeningEvent(caller, caseId);
    // The queue is read first, so that a dequeued case includes the event that closed it.
    const loadCurrent = async (): Promise<ReviewCase> =>
      this.loadCase(caller, id, (await this.queue.filterWaiting([id])).has(id));
    const first = await loadCurrent();
    if (first.status !== 'waiting' || waitSeconds === 0) return first;
    return (await this.waiters.waitForChange(id, waitSeconds * 1_000)) ? loadCurrent() : first;
  }

  private async loadCase(caller: Caller, id: string, isQueued: boolean): Promise<ReviewCase> {
    const [[opening], later] = await Promise.all([
      this.events.findByIds([id]),
      this.events.findReferencing([id]),
    ]);
    const isVisible = (scope: string): boolean => canAccessScope(caller, scope);
    const instructions =
      opening?.type === 'decision'
        ? await this.sessions.loadInstructions(opening, opening.seq, isVisible)
        : [];
    return toCaseResponse([opening!, ...later], instructions, isQueued);
  }
}
