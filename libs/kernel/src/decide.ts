import { decideCall } from './call.js';
import type { Command, WithEventId, DecisionContext } from './commands.js';
import type { EventBody, InstructionBody, OverrideBody, RepairBody } from './events.js';
import { admitEvidence, decideOutcome } from './later-evidence.js';
import type { Policy } from './policy.js';
import { computeSupervisionSeconds } from './supervision.js';
import { decideReview, findPartialApproval } from './review.js';
import type { AgentState, Facts } from './state.js';
import { listClosableFacts, listExpiredFactIds, shouldClearViolations } from './state.js';

/** Returns the event that `command` produces, or undefined if it changes nothing. */
export function decide(
  state: AgentState,
  command: Command,
  context: DecisionContext,
): EventBody | undefined {
  const { now, policy } = context;
  switch (command.type) {
    case 'call':
      return decideCall(state, command, context);
    case 'evidence':
      return admitEvidence(state.facts, command, context);
    case 'outcome':
      return decideOutcome(state.facts, command, context);
    case 'review':
      return findPartialApproval(command) ?? decideReview(state.facts, command, context);
    case 'instruction':
      return decideInstruction(state.facts, command);
    case 'override':
      return decideOverride(command, policy);
    case 'repair':
      return decideRepair(state.facts, now);
    case 'expire_holds': {
      const settled = command.history.evidence
        .filter(({ admission, expires_at }) => admission === 'hold' && now > expires_at)
        .map(({ id }) => ({ id, admission: 'reject', reason: 'expired' }) as const);
      const { about } = command;
      return settled.length > 0 ? { type: 'hold_expiry', about, settled } : undefined;
    }
    case 'lapse': {
      const closed = [...new Set(listExpiredFactIds(state.facts, now))];
      return closed.length > 0 ? { type: 'lapse', closed } : undefined;
    }
    default:
      // Other commands are recorded as given. The round trip drops undefined fields, like storage.
      return JSON.parse(JSON.stringify(command)) as EventBody;
  }
}

function decideInstruction(
  facts: Facts,
  command: WithEventId<InstructionBody>,
): EventBody | undefined {
  const { agent_id, session_id, author, scope, binds, digest } = command;
  const isRepeat = facts.instructions.some(
    (last) => last.session === session_id && last.path === agent_id && last.digest === digest,
  );
  return isRepeat ? undefined : { type: 'instruction', session_id, author, scope, binds, digest };
}

function decideOverride(command: OverrideBody, policy: Policy): OverrideBody {
  const { action, scope, by, supervisor, only, keeps, role, tools = [] } = command;
  if (action === 'suspend') return { type: 'override', action, scope, by };
  if (action === 'revoke') return { type: 'override', action, scope, by, ...(role && { role }) };
  return {
    type: 'override',
    action,
    scope,
    by,
    supervision_seconds: command.supervision_seconds ?? computeSupervisionSeconds(command, policy),
    ...(command.earlier_repairs && { earlier_repairs: command.earlier_repairs }),
    ...(supervisor !== undefined && { supervisor }),
    ...(action === 'narrow' && { tools }),
    ...(only && { only }),
    ...(keeps?.length && { keeps }),
  };
}

/** Applies the oldest pending repair. It closes only facts older than its override. */
function decideRepair(facts: Facts, now: number): RepairBody | undefined {
  const [pending] = facts.pendingRepairs;
  if (!pending) return undefined;
  const { id, seq, scope, path, action, supervisor, supervisionSeconds, only, keeps } = pending;
  const violations = shouldClearViolations(action, path) ? listClosableFacts(facts) : [];
  const revocations = facts.revocations.filter((fact) => !keeps?.includes(fact.id));
  const restrictions = [...(action === 'restore' ? revocations : []), ...facts.limits];
  const closed = [...violations, ...restrictions.filter((fact) => fact.path === path)]
    .filter((fact) => fact.scope === scope && fact.seq < seq && (only?.includes(fact.id) ?? true))
    .map((fact) => fact.id);
  const until = now + supervisionSeconds * 1_000;
  const supervision = supervisionSeconds > 0 ? { supervisor, until } : null;
  return { type: 'repair', about: id, scope, closed: [...new Set(closed)], supervision };
}
