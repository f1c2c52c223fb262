import { Injectable } from '@nestjs/common';
import type { Review, ReviewRequest } from '#contract';
import { buildDecisionHistory, needsAnotherReviewer } from '#kernel';
import { ReliabilityService } from '../admission/reliability.service.js';
import { type Caller, toActor } from '../auth/caller.js';
import { DecisionsRepository } from '../ledger/decisions.repository.js';
import { createReasonPayload, LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';
import { findEffectiveReview, hasExpired, type ReviewEvent } from './review-state.js';
import { toReviewResponse } from './reviews.responses.js';

@Injectable()
export class ReviewsService {
  constructor(
    private readonly decisions: DecisionsRepository,
    private readonly ledger: LedgerService,
    private readonly reliability: ReliabilityService,
  ) {}

  /** Idempotent: a repeated verdict returns the first review, and issues no second permit. */
  async submitReview(caller: Caller, caseId: string, request: ReviewRequest): Promise<Review> {
    const { verdict, reason } = request;
    const { id: about, agent_id } = await this.decisions.getOpeningEvent(caller, caseId);

    const text = createReasonPayload(reason);
    let wasReviewed = false;
    const { event } = await this.ledger.append({ agent_id, about, text }, (context, id) => {
      const history = context.getHistory(about);
      const call = buildDecisionHistory(history);
      wasReviewed = call.review !== undefined;
      const earlier = findEffectiveReview(history);
      if (earlier?.verdict === verdict) return earlier;
      if (earlier && verdict !== 'breach') {
        const conflict = `${earlier.by.name} has already answered ${earlier.verdict}`;
        throw new HttpError(409, `verdict: ${conflict}. Only breach can follow another verdict.`);
      }
      if (verdict === 'approve' && hasExpired(call, context.now)) {
        throw new HttpError(
          409,
          'This ask has expired. Let the agent send it again, with a new call id.',
        );
      }
      const answer = { verdict, false_alarm: request.false_alarm ?? false, by: toActor(caller) };
      if (verdict === 'approve' && call.partialApproval && needsAnotherReviewer(call, answer.by))
        return call.partialApproval;
      return context.record({ type: 'review', id, agent_id, call, ...answer }, text);
    });
    if (event?.type === 'partial_approval') return toReviewResponse(event);
    const review = event as ReviewEvent;
    const scopes = caller.scopes ?? undefined;
    // An earlier review's labels may be in the tally of a reviewer with other scopes.
    if (wasReviewed) await this.reliability.reconcile();
    else await this.reliability.updateCounts(review.labels.map((label) => ({ ...label, scopes })));
    return toReviewResponse(review);
  }
}
