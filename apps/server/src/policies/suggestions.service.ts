import { Injectable } from '@nestjs/common';
import type { RuleSuggestions } from '#contract';
import { buildDecisionHistory, type DecisionHistory, isAnsweredInPrompt } from '#kernel';
import { type AnsweredCall, suggestRules } from '#rules';
import { type Caller, canAccessScope } from '../auth/caller.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { AnswersRepository } from './answers.repository.js';

const suggestionCountMax = 10;

/** Whether a person approved the call. Undefined if none is known to have answered. */
function findAnswer(history: DecisionHistory): boolean | undefined {
  const { decision, review, isDeclined } = history;
  if (review) return review.verdict === 'approve';
  if (isDeclined) return false;
  // A hook leaves `no_judge` to the client, which may run the call without asking.
  const isLeftToClient = decision!.reason === 'no_judge' && decision!.attended;
  return isAnsweredInPrompt(history) && !isLeftToClient ? true : undefined;
}

@Injectable()
export class SuggestionsService {
  constructor(
    private readonly answers: AnswersRepository,
    private readonly ledger: LedgerService,
  ) {}

  async listSuggestions(caller: Caller): Promise<RuleSuggestions> {
    const stored = await this.answers.listAnswers();
    const visible = stored.filter(({ decision }) => canAccessScope(caller, decision.scope));
    const calls = [...Map.groupBy(visible, ({ decision }) => decision.id).values()].flatMap(
      (rows): AnsweredCall[] => {
        const { decision, text } = rows[0]!;
        const history = buildDecisionHistory([decision, ...rows.map(({ answer }) => answer)]);
        const isApproved = findAnswer(history);
        const { input } = JSON.parse(text) as Pick<AnsweredCall, 'input'>;
        return isApproved === undefined ? [] : [{ decision, input, isApproved }];
      },
    );
    const { rules } = (await this.ledger.reload()).policy;
    const unapplied = suggestRules(calls).filter(
      ({ rule }) => !rules.some(({ id }) => id === rule.id),
    );
    return { items: unapplied.slice(0, suggestionCountMax) };
  }
}
