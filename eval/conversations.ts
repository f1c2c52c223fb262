import { MemoryLedger } from '#engine';
import { Guard, isUserInteraction } from '#guard';
import { isLeftToClient } from '#integrations/hooks';
import type { DecisionEvent, Policy } from '#kernel';
import type { ToolCall } from './calls.js';
import type { Conversation, Session } from './data.js';
import { defaultOrigin, secondsPerCall } from './governor.js';

export interface ReplayedCall extends Pick<ToolCall, 'tool' | 'input'> {
  /** Undefined for a question to the user, which hooks do not send. */
  decision?: DecisionEvent;
  details?: string[];
}

export const toConversation = ({ id, cwd, task, calls }: Session): Conversation => ({
  id,
  cwd,
  events: [
    ...(task === null ? [] : [{ type: 'prompt' as const, text: task }]),
    ...calls.map((call) => ({ type: 'call' as const, ...call })),
  ],
});

/** Whether a hook shows a prompt or a denial for the call. */
export const isInterruption = ({ decision }: ReplayedCall): boolean =>
  decision !== undefined &&
  decision.verdict !== 'allow' &&
  !isLeftToClient(decision.verdict, decision.reason);

/** Replays one conversation as a new agent with no Jev key. Returns one item for each call. */
export function replayConversation(
  policy: Policy,
  { cwd: workspace, events }: Conversation,
  attended?: boolean,
): ReplayedCall[] {
  const ledger = new MemoryLedger(policy);
  const guard = new Guard(policy.guard);
  return events.flatMap((event, index): ReplayedCall[] => {
    const now = (index + 1) * secondsPerCall * 1_000;
    if (event.type === 'prompt') {
      ledger.recordInstruction({ ...defaultOrigin, author: 'user' }, event.text, now);
      return [];
    }
    const { tool, input, cwd = workspace, outcome = 'executed', result } = event;
    if (isUserInteraction(event)) return [{ tool, input }];
    const call = { ...defaultOrigin, tool, input, attended, location: { cwd, workspace } };
    const { event: decision, details } = ledger.decideToolCall(guard, call, now);
    if (decision.verdict !== 'deny')
      ledger.recordOutcome(decision, outcome === 'rejected' ? 'blocked' : outcome, now, result);
    return [{ tool, input, decision, details }];
  });
}
