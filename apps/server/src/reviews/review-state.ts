import { type DecisionHistory, humanKind, type LedgerEvent, type ReviewBody } from '#kernel';

export type ReviewEvent = LedgerEvent<ReviewBody>;

/** The newest review, unless a breach followed it, as when a rejected call is executed. */
export function findEffectiveReview(history: readonly LedgerEvent[]): ReviewEvent | undefined {
  const newest = history.findLast(
    (event) => event.type === 'review' || ('mark' in event && event.mark?.type === 'breach'),
  );
  return newest?.type === 'review' ? newest : undefined;
}

export const isFlaggedBreach = ({ mark }: DecisionHistory): boolean =>
  mark?.type === 'breach' && mark.kind !== humanKind;

export const hasExpired = (history: DecisionHistory, now: number): boolean =>
  history.reviewUntil !== undefined && now >= history.reviewUntil && !isFlaggedBreach(history);
