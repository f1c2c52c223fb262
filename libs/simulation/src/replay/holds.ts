import type { Evidence, LedgerEvent } from '#kernel';
import type { HoldCounts } from './strategy.js';
import { isSyntheticFinding } from './corroborators.js';
import type { MemoryLedger } from '#engine';

export class HoldTracker {
  private readonly holds: { id: string; agent_id: string; about: string }[] = [];

  constructor(private readonly ledger: MemoryLedger) {}

  trackHolds(event: LedgerEvent, evidence: Evidence[], about: string = event.id): void {
    for (const item of evidence) {
      if (item.admission !== 'hold' || isSyntheticFinding(item)) continue;
      if (about === event.id) this.ledger.retainHistory(event);
      this.holds.push({ id: item.id, agent_id: event.agent_id, about });
    }
  }

  /** Expiry can be deferred until `now`, because the kernel compares the timestamps itself. */
  countHolds(now: number): HoldCounts {
    const counts = { accept: 0, reject: 0, hold: 0 };
    for (const { id, agent_id, about } of this.holds) {
      const history = this.ledger.getDecisionHistory(about);
      this.ledger.record({ type: 'expire_holds', agent_id, about, history }, now);
      const { evidence } = this.ledger.getDecisionHistory(about);
      counts[evidence.find((item) => item.id === id)!.admission]++;
    }
    const { accept, reject, hold } = counts;
    return { holds_accepted: accept, holds_expired: reject, holds_pending: hold };
  }
}
