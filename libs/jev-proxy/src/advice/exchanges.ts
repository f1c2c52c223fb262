import type { Turn } from '#contract';
import { getBlocks, isAgentTurn, isToolCall, isToolResult, isToolTurn } from './turns.js';

/** Turns linked by tool call ids. A turn with no call or result is an exchange by itself. */
export interface Exchange {
  indexes: number[];
  /** True if a call or result has no counterpart in `turns`; it may exist elsewhere. */
  isOpen: boolean;
}

const listCallIds = ({ content, tool_calls }: Turn): unknown[] =>
  [...getBlocks(content).filter(isToolCall), ...getBlocks(tool_calls)].map(({ id }) => id);

const listResultIds = ({ content, tool_call_id }: Turn): unknown[] =>
  [
    tool_call_id,
    ...getBlocks(content).map((block) => isToolResult(block) && block.tool_use_id),
  ].filter((id) => id != null && id !== false);

export function groupExchanges(turns: Turn[]): Exchange[] {
  const parents = turns.map((_, index) => index);
  const findRoot = (index: number): number => {
    while (parents[index] !== index) index = parents[index] = parents[parents[index]!]!;
    return index;
  };
  // Some providers reuse ids, so a result is matched to the latest call with its id.
  const callers = new Map<unknown, number>();
  const unanswered = new Map<unknown, number>();
  const orphans: number[] = [];
  let lastAgentTurn: number | undefined;
  turns.forEach((turn, index) => {
    const mergeWithCaller = (caller: number | undefined): void => {
      if (caller === undefined) orphans.push(index);
      else parents[findRoot(index)] = findRoot(caller);
    };
    for (const id of listCallIds(turn)) {
      callers.set(id, index);
      unanswered.set(id, index);
    }
    const ids = listResultIds(turn);
    for (const id of ids) {
      mergeWithCaller(callers.get(id));
      unanswered.delete(id);
    }
    if (isToolTurn(turn) && ids.length === 0) mergeWithCaller(lastAgentTurn);
    if (isAgentTurn(turn)) lastAgentTurn = index;
  });
  const open = new Set([...orphans, ...unanswered.values()].map(findRoot));
  const groups = Map.groupBy(turns.keys(), findRoot);
  return Array.from(groups, ([root, indexes]) => ({ indexes, isOpen: open.has(root) }));
}
