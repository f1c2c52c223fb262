import { clampTime, type ClockResetBody } from './clock.js';
import type { Command, DecisionContext } from './commands.js';
import { decide } from './decide.js';
import type { LedgerEvent } from './events.js';
import { evolve } from './evolve.js';
import { getRootAgentId } from './agent-id.js';
import { formatPolicyLabel } from './policy.js';
import { initialGlobalState, type GlobalState } from './global-state.js';
import { computeTransitions } from './relations.js';
import { type AgentState, listExpiredFactIds } from './state.js';

export interface CommandContext extends Omit<DecisionContext, 'globalState'> {
  globalState?: GlobalState;
  /** Generates the id of the `lapse` or `clock_reset` event that may precede the command's event. */
  newId: () => string;
}

export interface CommandResult {
  state: AgentState;
  events: LedgerEvent[];
}

/** The command handler: expires facts, then runs `decide` and `evolve`. */
export function record(
  state: AgentState,
  command: Command,
  context: CommandContext,
): CommandResult {
  const { policy, globalState = initialGlobalState } = context;
  const now = clampTime(state, context.now);
  const decisionContext = { now, policy, globalState };
  const result: CommandResult = { state, events: [] };
  const timeEvent = findTimeEvent(state, command, now);
  if (timeEvent) {
    const agent_id = getRootAgentId(command.agent_id);
    appendEvent(result, { ...timeEvent, id: context.newId(), agent_id }, decisionContext);
  }
  appendEvent(result, command, decisionContext);
  return result;
}

/** The event that must precede `command` because the clock has moved to `now`. */
function findTimeEvent(
  { at, facts }: AgentState,
  command: Command,
  now: number,
): ClockResetBody | { type: 'lapse' } | undefined {
  if (now < at) return { type: 'clock_reset', step_ms: at - now };
  const hasExpiredFacts = command.type !== 'lapse' && listExpiredFactIds(facts, now).length > 0;
  return hasExpiredFacts ? { type: 'lapse' } : undefined;
}

function appendEvent(result: CommandResult, command: Command, context: DecisionContext): void {
  const { now, policy, globalState } = context;
  const before = result.state;
  const body = decide(before, command, context);
  if (!body) return;
  const event: LedgerEvent = {
    id: command.id,
    seq: before.version + 1,
    at: now,
    agent_id: command.agent_id,
    policy: formatPolicyLabel(policy),
    policy_digest: policy.digest,
    regime: globalState.version,
    ...body,
    transitions: [],
  };
  result.state = evolve(before, event);
  event.transitions = computeTransitions(before.facts, result.state.facts);
  result.events.push(event);
}
