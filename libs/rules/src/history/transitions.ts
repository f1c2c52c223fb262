// How a recorded event changes the statuses of its call.
import type { DecisionEvent, DecisionHistory, LedgerEvent, OutcomeBody } from '#kernel';
import { hasExecuted, isCountedWhenDecided, isReleased } from '#kernel';
import type { CallStatus } from '../agent-record.js';

export interface Transition {
  gained: CallStatus[];
  /** The id of a call, and the statuses that it loses. */
  lost?: [call: string, CallStatus[]];
}

function findDecisionTransition(event: DecisionEvent): Transition {
  const { verdict, shadow, supersedes } = event;
  if (!isCountedWhenDecided(event)) return { gained: verdict === 'deny' ? ['refused'] : [] };
  return {
    gained: (shadow?.verdict ?? verdict) === 'allow' ? ['allowed', 'clean'] : ['allowed'],
    lost: supersedes ? [supersedes, ['allowed', 'clean']] : undefined,
  };
}

function findOutcomeTransition(
  event: OutcomeBody,
  { decision, review, outcomes }: DecisionHistory,
): Transition {
  if (hasExecuted(event.outcome)) {
    // A permit that is no longer there to spend was counted with the decision that consumed it.
    const isCountedElsewhere = review?.permit !== undefined && !event.spent;
    const isCounted =
      isCountedElsewhere ||
      outcomes.some(hasExecuted) ||
      (isCountedWhenDecided(decision!) && !review?.permit && !isReleased(outcomes));
    const gained: CallStatus[] = isCounted ? [] : ['allowed'];
    return { gained: event.outcome === 'executed' ? [...gained, 'executed'] : gained };
  }
  return {
    gained: event.declined ? ['refused', 'rejected'] : event.outcome === 'failed' ? ['failed'] : [],
    lost: isReleased([...outcomes, event.outcome])
      ? [event.about, ['allowed', 'clean']]
      : undefined,
  };
}

function findVerdictTransition(event: LedgerEvent, history?: DecisionHistory): Transition {
  if (event.type === 'decision') return findDecisionTransition(event);
  if (event.type === 'outcome') return findOutcomeTransition(event, history!);
  if (event.type !== 'review') return { gained: [] };
  // The decision that consumes a permit counts in place of the one that was left to the client.
  return event.verdict === 'approve'
    ? { gained: [], lost: [event.about, event.permit ? ['breach', 'allowed'] : ['breach']] }
    : { gained: ['refused', 'rejected'], lost: [event.about, ['clean']] };
}

/** `history` has the earlier events about the same call. */
export function findTransition(event: LedgerEvent, history?: DecisionHistory): Transition {
  const transition = findVerdictTransition(event, history);
  const isBreach =
    event.type === 'override'
      ? event.action === 'suspend'
      : 'mark' in event && event.mark?.type === 'breach';
  if (isBreach) transition.gained.push('breach');
  return transition;
}
