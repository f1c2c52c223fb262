import { Injectable } from '@nestjs/common';
import { type EventView, type Explanation, recordId } from '#contract';
import { buildDecisionHistory } from '#kernel';
import { type Caller, canAccessScope, canActAsAgent } from '../auth/caller.js';
import { SessionsRepository } from '../judgment/sessions.repository.js';
import { EventsRepository } from '../ledger/events.repository.js';
import { HttpError } from '../platform/http/http-error.js';
import { listContextMatches, toContextMatchResponse } from './context-matches.responses.js';
import { toDecisionResponse } from './decisions.responses.js';
import { listRuleTraces, toRuleMatchResponses } from './rule-matches.responses.js';

@Injectable()
export class ExplanationsService {
  constructor(
    private readonly events: EventsRepository,
    private readonly sessions: SessionsRepository,
  ) {}

  async explainDecision(caller: Caller, id: string): Promise<Explanation> {
    const canRead = (event: EventView): boolean =>
      canActAsAgent(caller, event.agent_id) &&
      (!('scope' in event) || canAccessScope(caller, event.scope ?? ''));
    const [event] = recordId.safeParse(id).success ? await this.events.findByIds([id]) : [];
    if (event?.type !== 'decision' || !canRead(event)) {
      throw new HttpError(404, `There is no decision ${id} that this key may read.`);
    }
    const matches = listContextMatches(event);
    const countedIds = listRuleTraces(event).flatMap(({ counted }) => counted);
    const [allCauses, counted, later, instructions] = await Promise.all([
      this.loadCauses([...event.causes, ...matches.flatMap(({ cause }) => cause ?? [])]),
      this.events.findByIds(countedIds),
      this.events.findReferencing([id]),
      this.sessions.loadInstructions(event, event.seq, (scope) => canAccessScope(caller, scope)),
    ]);
    const causes = allCauses.filter(canRead);
    return {
      ...toDecisionResponse(event, { evidence: buildDecisionHistory([event, ...later]).evidence }),
      event,
      instructions,
      causes,
      context: matches.map((match) => toContextMatchResponse(match, event, causes)),
      rule_matches: toRuleMatchResponses(event, counted.filter(canRead)),
      later,
    };
  }

  /** Includes the events that the causes reference: the call of evidence, the override of a repair. */
  private async loadCauses(ids: string[]): Promise<EventView[]> {
    const direct = await this.events.findByIds(ids);
    const referencedIds = direct.flatMap((event) => ('about' in event && event.about) || []);
    return referencedIds.length === 0 ? direct : this.events.findByIds([...ids, ...referencedIds]);
  }
}
