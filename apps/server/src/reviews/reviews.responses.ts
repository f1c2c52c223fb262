import { formatIsoTime, truncateText } from '#common/text';
import type { EventText, EventView, GrantView, Review, ReviewCase } from '#contract';
import type { DecisionEvent, DecisionHistory, GlobalState } from '#kernel';
import type { LedgerEvent, PartialApprovalBody } from '#kernel';
import { buildDecisionHistory, isAnsweredInPrompt } from '#kernel';
import { toEvidenceResponse } from '../enforcement/decisions.responses.js';
import type { ReviewEvent } from './review-state.js';
import { findEffectiveReview, hasExpired, isFlaggedBreach } from './review-state.js';

const listLimits = { characters: 2_000, fields: 20, instructions: 3, notes: 3 };

const statusByVerdict = { approve: 'approved', reject: 'rejected', breach: 'breach' } as const;

export function toCaseResponse(
  events: EventView[],
  instructions: ReviewCase['instructions'],
  isQueued: boolean,
): ReviewCase {
  const history = buildDecisionHistory(events);
  const { decision, report, reviewUntil, partialApproval } = history;
  const { id, agent_id, session_id, scope, at } = (decision ?? report)!;
  const review = findEffectiveReview(events);
  const isBreach = isFlaggedBreach(history);
  return {
    decision_id: id,
    status: review
      ? statusByVerdict[review.verdict]
      : getUnreviewedStatus(events, history, isQueued),
    agent_id,
    session_id: session_id ?? null,
    scope,
    at: formatIsoTime(at),
    is_breach: isBreach,
    expires_at: isBreach || reviewUntil === undefined ? null : formatIsoTime(reviewUntil),
    call: decision ? toCallResponse(decision, events[0]!.text) : null,
    instructions,
    evidence: history.evidence.map(toEvidenceResponse),
    notes: events.flatMap(({ text }) => text?.note ?? []),
    cut: false,
    reviewers: decision?.reviewers ?? 0,
    first_approval: partialApproval ? toReviewResponse(partialApproval) : null,
    review: review ? toReviewResponse(review) : null,
  };
}

function getUnreviewedStatus(
  events: EventView[],
  history: DecisionHistory,
  isQueued: boolean,
): ReviewCase['status'] {
  if (isQueued) return 'waiting';
  if (events.some((event) => 'mark' in event && event.mark?.type === 'breach')) return 'restored';
  if (history.isDeclined) return 'declined';
  if (isAnsweredInPrompt(history)) return 'answered_in_prompt';
  return hasExpired(history, Date.now()) ? 'expired' : 'not_queued';
}

function toCallResponse(event: DecisionEvent, text: EventText | null): ReviewCase['call'] {
  const { tool, verdict, reason, guard } = event;
  return {
    tool,
    input: text?.input ?? null,
    cwd: text?.cwd ?? null,
    decision: verdict,
    reason,
    guard: { class: guard.class, rules: [guard.rule ?? [], guard.also ?? []].flat() },
    matched: text?.matched ?? null,
  };
}

/** Bounds a case's text for the list, and sets `cut` if anything was truncated. */
export function truncateCase(fullCase: ReviewCase): ReviewCase {
  let cut = false;
  const clampText = (text: string): string => {
    cut ||= text.length > listLimits.characters;
    return truncateText(text, listLimits.characters);
  };
  const takeLast = <Item>(items: Item[], count: number): Item[] => {
    cut ||= items.length > count;
    return items.slice(-count);
  };
  const truncateField = ([name, value]: [string, unknown]): [string, unknown] => {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return [clampText(name), text.length > listLimits.characters ? clampText(text) : value];
  };
  const { call } = fullCase;
  const fields = takeLast(Object.entries(call?.input ?? {}), listLimits.fields).map(truncateField);
  const cwd = (call?.cwd && clampText(call.cwd)) ?? null;
  const instructions = takeLast(fullCase.instructions, listLimits.instructions);
  const parts = {
    call: call && { ...call, cwd, input: call.input && Object.fromEntries(fields) },
    instructions: instructions.map(({ author, text }) => ({ author, text: clampText(text) })),
    notes: takeLast(fullCase.notes, listLimits.notes).map(clampText),
  };
  return { ...fullCase, ...parts, cut };
}

export function toReviewResponse(event: ReviewEvent | LedgerEvent<PartialApprovalBody>): Review {
  const review = event.type === 'review' ? event : undefined;
  return {
    id: event.id,
    decision_id: event.about,
    verdict: review?.verdict ?? 'approve',
    false_alarm: review?.false_alarm ?? false,
    by: event.by.name,
    at: formatIsoTime(event.at),
    permit: review?.permit ? { expires_at: formatIsoTime(review.permit.until) } : null,
    is_partial: !review,
    state_version: event.seq,
  };
}

export type ActiveGrant = GlobalState['grants'][number];

export const toGrantResponse = ({ id, rule, scope, agent, until, by }: ActiveGrant): GrantView => ({
  id,
  rule,
  scope,
  agent_id: agent ?? null,
  expires_at: formatIsoTime(until),
  by: by.name,
});
