import type { Decision } from '#contract';
import { type DecisionEvent, type Evidence, fromPpm } from '#kernel';
import { toRelationsResponse } from '../relations/agents.responses.js';
import { formatAgentMessage, formatRepairAdvice } from './decision-messages.js';

interface ResponseOptions {
  /** With the current admissions. */
  evidence?: Evidence[];
  /** Sentences about the matches of the context and the rules. */
  details?: string[];
  warning?: string;
}

export function toDecisionResponse(
  event: DecisionEvent,
  { evidence = event.evidence, details, warning }: ResponseOptions = {},
): Decision {
  return {
    decision: event.verdict,
    decision_id: event.id,
    state_version: event.seq,
    policy: event.policy,
    reason: { code: event.reason, message: formatAgentMessage(event, details) },
    ...(event.rules && { rules: event.rules }),
    ...(event.reviewers && { reviewers: event.reviewers }),
    ...(warning && { warning }),
    repair: formatRepairAdvice(event),
    relations: toRelationsResponse(event.relations),
    ...(event.shadow && {
      shadow: { decision: event.shadow.verdict, reason: event.shadow.reason },
    }),
    guard: { class: event.guard.class, rule: event.guard.rule },
    evidence: evidence.map(toEvidenceResponse),
  };
}

export const toEvidenceResponse = (item: Evidence): Decision['evidence'][number] => ({
  id: item.id,
  source: item.source,
  kind: item.kind,
  confidence: fromPpm(item.confidence_ppm),
  reliability: fromPpm(item.reliability_ppm),
  admission: item.admission,
  reason: item.reason,
});
