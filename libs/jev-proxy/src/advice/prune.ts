import type { PrunedTurn, PruneReply, PruneRequest, Turn } from '#contract';
import { selectProvider, selectTaskAction } from '#jev-proxy/tasks';
import type { AdviceContext, AdviceResult } from './context.js';
import { groupExchanges } from './exchanges.js';
import { scoreRelevance } from './relevance.js';
import { truncateTurn } from './truncate.js';
import { estimateTokenSavings, isProtected } from './turns.js';

type TurnDecision = Omit<PrunedTurn, 'turn_index'>;

export async function pruneTurns(
  context: AdviceContext,
  { turns, goal }: PruneRequest,
  signal?: AbortSignal,
): Promise<AdviceResult<PruneReply>> {
  const provider = selectProvider(context, context.policy);
  const { scores, requests, failure } = await scoreRelevance(provider, turns, goal, signal);
  const decisions = turns.map((turn, turn_index) => ({
    turn_index,
    ...(scores.has(turn_index)
      ? decideScoredTurn(scores.get(turn_index)!, context)
      : decideUnscoredTurn(turn)),
  }));
  for (const { indexes, isOpen } of groupExchanges(turns)) {
    const dropped = indexes.filter((index) => decisions[index]!.action === 'drop');
    if (!isOpen && dropped.length === indexes.length) continue;
    for (const index of dropped)
      Object.assign(decisions[index]!, { action: 'truncate', reason: 'paired' });
  }
  const retainedTurns: Turn[] = [];
  for (const decision of decisions) {
    if (decision.action === 'drop') continue;
    const turn = turns[decision.turn_index]!;
    const retainedTurn = decision.action === 'truncate' ? truncateTurn(turn) : turn;
    if (retainedTurn === turn) decision.action = 'keep';
    retainedTurns.push(retainedTurn);
  }
  const tokens = estimateTokenSavings(turns, retainedTurns);
  return { pruned_turns: decisions, turns: retainedTurns, tokens, requests, failure };
}

export const decideUnscoredTurn = (turn: Turn): TurnDecision => ({
  action: 'keep',
  relevance_score: null,
  reason: isProtected(turn) ? 'protected' : 'not_judged',
});

function decideScoredTurn(score: number, { policy, client_id }: AdviceContext): TurnDecision {
  // Rules compare `confidence`, which is the relevance score for this task.
  const { action } = selectTaskAction(policy, { value: score, confidence: score, client_id });
  const removesContent = action === 'drop' || action === 'truncate';
  return { action: removesContent ? action : 'keep', relevance_score: score, reason: 'scored' };
}
