import { adviceLimits, type PruneReply, type PruneRequest, type Turn } from '#contract';
import { limits } from '#contract/limits';
import type { AdviceResult } from './context.js';
import { groupExchanges } from './exchanges.js';
import { decideUnscoredTurn } from './prune.js';
import { truncateTurn } from './truncate.js';
import { estimateTokenSavings } from './turns.js';

type PruneResult = AdviceResult<PruneReply>;

/** Small enough to be scored well within the service's request timeout. */
const maxBatchBytes = 2 * 1024 * 1024;
/** Reserves 64 KiB for the goal and JSON separators. */
const maxExchangeBytes = limits.bodyBytes - 64 * 1024;

/** Prunes a conversation of any length, with one `send` call per batch. */
export async function pruneInBatches(
  send: (request: PruneRequest) => Promise<PruneResult>,
  { turns, goal }: PruneRequest,
): Promise<PruneResult> {
  const decisions = turns.map((turn, turn_index) => ({ turn_index, ...decideUnscoredTurn(turn) }));
  let requests = 0;
  let failure: string | null = null;
  for (const batch of splitIntoBatches(turns)) {
    const reply = await send({ turns: batch.map((index) => turns[index]!), goal });
    for (const [index, turn_index] of batch.entries())
      decisions[turn_index] = { ...reply.pruned_turns[index]!, turn_index };
    requests += reply.requests;
    failure ??= reply.failure;
  }
  const retainedTurns = turns.flatMap((turn, index) => {
    const { action } = decisions[index]!;
    return action === 'drop' ? [] : [action === 'truncate' ? truncateTurn(turn) : turn];
  });
  const tokens = estimateTokenSavings(turns, retainedTurns);
  return { pruned_turns: decisions, turns: retainedTurns, tokens, requests, failure };
}

/** Keeps each exchange in one batch, and omits an exchange that exceeds the request limits. */
function splitIntoBatches(turns: Turn[]): number[][] {
  const batches: number[][] = [[]];
  let bytes = 0;
  for (const { indexes } of groupExchanges(turns)) {
    const size = Buffer.byteLength(JSON.stringify(indexes.map((index) => turns[index])));
    if (size > maxExchangeBytes || indexes.length > adviceLimits.turns) continue;
    const turnCount = batches.at(-1)!.length + indexes.length;
    if (bytes + size > maxBatchBytes || turnCount > adviceLimits.turns) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)!.push(...indexes);
    bytes += size;
  }
  return batches.filter((batch) => batch.length > 0).map((batch) => batch.sort((a, b) => a - b));
}
