import { Injectable } from '@nestjs/common';
import type { DecisionCheck, OutcomeReply, OutcomeRequest } from '#contract';
import { recordOutcome } from '#engine';
import { buildDecisionHistory, findInvalidationReason } from '#kernel';
import { type Caller, toActor } from '../auth/caller.js';
import { GuardService } from '../enforcement/guard.service.js';
import { DecisionsRepository } from '../ledger/decisions.repository.js';
import { DigestsService } from '../ledger/digests.service.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { ReviewsService } from './reviews.service.js';

@Injectable()
export class OutcomesService {
  constructor(
    private readonly decisions: DecisionsRepository,
    private readonly ledger: LedgerService,
    private readonly reviews: ReviewsService,
    private readonly guard: GuardService,
    private readonly digests: DigestsService,
  ) {}

  /** Idempotent: each outcome is recorded at most once per call. */
  async recordOutcome(caller: Caller, request: OutcomeRequest): Promise<OutcomeReply> {
    const { outcome, decision_id, session_id, call_id, result } = request;
    const decision = await (decision_id
      ? this.decisions.getById(caller, decision_id)
      : this.decisions.getByCallId(caller, [request.agent_id!, session_id!, call_id!]));
    const { id: about, agent_id, guard } = decision;
    const facts = await this.guard.scanResult(agent_id, {
      result,
      guard,
      digestKey: this.digests.contextKey,
    });
    const isPerson = caller.role === 'reviewer' || caller.role === 'admin';
    if (outcome === 'policy_breach_confirmed' && isPerson) {
      await this.reviews.submitReview(caller, about, { verdict: 'breach' });
    }
    const { event } = await this.ledger.append({ agent_id, about }, (context, id) => {
      const history = context.getHistory(about);
      const call = buildDecisionHistory(history);
      return (
        history.find((earlier) => earlier.type === 'outcome' && earlier.outcome === outcome) ??
        recordOutcome(
          context,
          { type: 'outcome', id, agent_id, outcome, by: toActor(caller), call },
          { result, facts },
        )
      );
    });
    return { id: event!.id, decision_id: about };
  }

  /** Uses a write that records nothing, in order to read the latest commit of any replica. */
  async checkDecision(caller: Caller, decisionId: string): Promise<DecisionCheck> {
    const { id: about, agent_id } = await this.decisions.getById(caller, decisionId);
    let lapse: DecisionCheck['lapse'] = 'not_allowed';
    const { state } = await this.ledger.append({ agent_id, about }, (context) => {
      const history = buildDecisionHistory(context.getHistory(about));
      lapse = findInvalidationReason(context.state.facts, history, context.now) ?? null;
      return undefined;
    });
    return { decision_id: about, holds: lapse === null, lapse, state_version: state.version };
  }
}
