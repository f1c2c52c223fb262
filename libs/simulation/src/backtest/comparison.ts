import type { BacktestResult } from '#contract';
import type { DecisionEvent, LedgerEvent } from '#kernel';
import { formatIsoTime } from '#common/text';
import type { ReplayResult } from './policy-replay.js';

type Changes = Pick<
  BacktestResult,
  'decisions' | 'suspensions' | 'unscored' | 'lacking' | 'not_reclassified'
>;
type ScopedEvent = LedgerEvent & { scope: string };

/** True if `event` starts a suspension, or would start one outside shadow mode. */
function isSuspensionStart(event: LedgerEvent | undefined): boolean {
  if (!event) return false;
  if ('shadow' in event && event.shadow?.mark?.type === 'breach') {
    return event.type !== 'decision' || event.shadow.reason === 'breach';
  }
  return event.transitions.some(({ to }) => to === 'suspended');
}

/** Counts every difference between two replays, and keeps the first `limit`. */
export class Comparison {
  private readonly decisions: Changes['decisions'] = {
    total: 0,
    changed: 0,
    reason_only: 0,
    by_change: [],
    items: [],
  };
  private readonly suspensions: Changes['suspensions'] = { added: 0, removed: 0, items: [] };
  private unscored = 0;
  private notReclassified = 0;
  private readonly lacking = new Map<string, number>();

  constructor(private readonly limit: number) {}

  addEvent(stored: ScopedEvent, baseline: ReplayResult, candidate: ReplayResult): void {
    if (stored.type === 'decision') this.addDecision(stored, baseline, candidate);
    if (isSuspensionStart(baseline.event) === isSuspensionStart(candidate.event)) return;
    const change = isSuspensionStart(candidate.event) ? 'added' : 'removed';
    this.suspensions[change] += 1;
    if (this.suspensions.items.length < this.limit) {
      const { id, at, agent_id, scope } = stored;
      this.suspensions.items.push({ event_id: id, at: formatIsoTime(at), agent_id, scope, change });
    }
  }

  getChanges(): Changes {
    const { decisions, suspensions, unscored, lacking } = this;
    decisions.by_change.sort((one, other) => other.calls - one.calls);
    return {
      decisions,
      suspensions,
      unscored,
      lacking: Object.fromEntries(lacking),
      not_reclassified: this.notReclassified,
    };
  }

  private addDecision(
    stored: DecisionEvent,
    baseline: ReplayResult,
    candidate: ReplayResult,
  ): void {
    const { decisions, lacking } = this;
    const [current, replayed] = [baseline.event as DecisionEvent, candidate.event as DecisionEvent];
    const missing = candidate.missingScores!;
    decisions.total += 1;
    if (!baseline.isExact || !candidate.isExact) this.notReclassified += 1;
    if (missing.unscored) this.unscored += 1;
    for (const kind of missing.lacking) lacking.set(kind, (lacking.get(kind) ?? 0) + 1);
    const [before, after] = [current.shadow ?? current, replayed.shadow ?? replayed];
    if (before.verdict === after.verdict) {
      if (before.reason !== after.reason) decisions.reason_only += 1;
      return;
    }
    decisions.changed += 1;
    const change = { from: before.verdict, to: after.verdict, reason: after.reason };
    const group = decisions.by_change.find(
      ({ from, to, reason }) =>
        from === change.from && to === change.to && reason === change.reason,
    );
    if (group) group.calls += 1;
    else decisions.by_change.push({ ...change, calls: 1 });
    if (decisions.items.length === this.limit) return;
    decisions.items.push({
      decision_id: stored.id,
      at: formatIsoTime(stored.at),
      agent_id: stored.agent_id,
      scope: stored.scope,
      tool: stored.tool,
      from: { decision: before.verdict, reason: before.reason },
      to: { decision: after.verdict, reason: after.reason },
      shadow: replayed.shadow !== undefined,
      unscored: missing.unscored || missing.lacking.length > 0,
    });
  }
}
