import type { BulkOverrideRequest, SkipCause } from '#contract';
import type { Breach, LedgerEvent } from '#kernel';
import { buildDecisionHistory, getSourceKey, humanKind } from '#kernel';

/**
 * Why a bulk restore skips `breach`, if it does. `history` is oldest first. All accepted evidence
 * must match the filter, because another source's evidence may be a breach by itself.
 */
export function findSkipCause(
  breach: Breach,
  history: LedgerEvent[],
  { filter: { source, kind, model, since, until } }: BulkOverrideRequest,
  snapshotMs: number,
): SkipCause | undefined {
  if (breach.dropped) return 'not_matched';
  const { at } = history.find(({ id }) => id === breach.id)!;
  if (at > snapshotMs) return 'newer';
  const { decision, evidence, review } = buildDecisionHistory(history);
  const isByPerson = breach.kind === humanKind || (review && review.verdict !== 'approve');
  if (isByPerson && kind !== humanKind) return 'by_person';
  const accepted = evidence.filter(({ admission }) => admission === 'accept');
  const matchesSource = (item: { source: string; kind: string }): boolean =>
    (!source || item.source === source) && (!model || getSourceKey(item, decision).model === model);
  // `destructive` evidence on a breach of another kind only describes the call.
  const isCause = (item: { kind: string }): boolean =>
    item.kind === breach.kind || item.kind !== 'destructive';
  const causes = isByPerson ? [{ source: humanKind, kind: humanKind }] : accepted.filter(isCause);
  const matches =
    causes.every(matchesSource) &&
    (!kind || kind === (isByPerson ? humanKind : breach.kind)) &&
    (!since || at >= Date.parse(since)) &&
    (!until || at <= Date.parse(until));
  return matches ? undefined : 'not_matched';
}
