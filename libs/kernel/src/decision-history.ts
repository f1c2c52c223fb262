import type { DecisionEvent, Evidence, EvidenceBody, LedgerEvent, ReviewBody } from './events.js';
import type { PartialApprovalBody } from './events/operator-events.js';
import type { Violation } from './events/value-types.js';
import type { CallOutcome } from './enums.js';

/** One decision, or one evidence event without a decision, and all later events about it. */
export interface DecisionHistory {
  decision?: DecisionEvent;
  /** The first evidence event, if there is no `decision`. */
  report?: LedgerEvent<EvidenceBody>;
  /** Each item with its current admission. */
  evidence: Evidence[];
  /** Evidence that was ever held or accepted. */
  flaggedIds: string[];
  /** The newest violation including shadow mode, and the newest outside it. */
  mark?: Violation;
  enforcedMark?: Violation;
  /** When the pending review expires, if one was requested. */
  reviewUntil?: number;
  /** The newest review. */
  review?: LedgerEvent<ReviewBody>;
  partialApproval?: LedgerEvent<PartialApprovalBody>;
  outcomes: CallOutcome[];
  /** The user said No in the agent's own prompt. */
  isDeclined?: true;
}

/** Folds an event and the later events that are `about` it, oldest first. */
export function buildDecisionHistory(events: readonly LedgerEvent[]): DecisionHistory {
  const evidence = new Map<string, Evidence>();
  const history: DecisionHistory = { evidence: [], flaggedIds: [], outcomes: [] };
  for (const event of events) {
    if (event.type === 'decision') history.decision = event;
    if (event.type === 'evidence' && !event.about) history.report = event;
    if (event.type === 'review') history.review = event;
    if (event.type === 'partial_approval') history.partialApproval = event;
    if (event.type === 'outcome') history.outcomes.push(event.outcome);
    if (event.type === 'outcome' && event.declined) history.isDeclined = true;
    if ('review_until' in event) history.reviewUntil = event.review_until;
    if ('shadow' in event && event.shadow?.mark) history.mark = event.shadow.mark;
    if ('mark' in event && event.mark) history.mark = history.enforcedMark = event.mark;
    for (const item of ('evidence' in event && event.evidence) || []) {
      evidence.set(item.id, item);
      if (item.admission !== 'reject') history.flaggedIds.push(item.id);
    }
    for (const resolution of 'settled' in event ? event.settled : []) {
      const held = evidence.get(resolution.id);
      if (held) evidence.set(held.id, { ...held, ...resolution });
    }
  }
  return { ...history, evidence: [...evidence.values()] };
}
