import type { ContextMatchView, EventView } from '#contract';
import type { ContextMatch, DecisionEvent } from '#kernel';

export const listContextMatches = ({ context }: DecisionEvent): ContextMatch[] => [
  ...(context?.restrictions ?? []),
  ...(context?.findings ?? []),
  ...(context?.stops ?? []),
];

/** `causes` are the events that the caller may read. The text comes from their erasable payloads. */
export function toContextMatchResponse(
  { rule, cause: causeId, span, effects = [] }: ContextMatch,
  decision: EventView,
  causes: EventView[],
): ContextMatchView {
  const cause = causes.find(({ id }) => id === causeId);
  return {
    rule,
    effects: effects
      .flatMap((index) => decision.text?.effects?.[index] ?? [])
      .map(({ action, resource }) => `${action} ${resource}`),
    cause_id: cause?.id ?? null,
    sentence: (span && cause?.text?.task?.slice(...span)) ?? null,
  };
}
