import { LRUCache } from 'lru-cache';
import { SingleFlight } from '#common/single-flight';
import type { DecisionContext } from '#kernel';
import { type Backfill, type BackfillRange, buildBackfillChanges } from '#rules';
import { findBackfillRange, getRuleSet, type StoredEvent } from '#rules';

const cachedChangesMax = 500_000;

/** Reads a root agent's stored chain. */
export interface PastEvents {
  /** The decisions in `range` and the events that can change a call's status, oldest first. */
  loadEvents(root: string, range: BackfillRange): Promise<StoredEvent[]>;
  /** The time of the oldest stored event, if any. */
  loadStartTime(root: string): Promise<number | undefined>;
}

export interface BackfillSource {
  /** Undefined if it must be loaded. */
  find(root: string, context: DecisionContext): Backfill | undefined;
}

const getKey = (root: string, context: DecisionContext): string =>
  `${root} ${getRuleSet(context).windowsVersion}`;

export const emptyBackfill: Backfill = { changes: new Map() };

/** Each agent's calls from before a policy switch. They never change, so replicas need not agree on a copy. */
export class BackfillCache implements BackfillSource {
  private readonly flights = new SingleFlight<void>();
  private readonly backfills = new LRUCache<string, Backfill>({
    maxSize: cachedChangesMax,
    sizeCalculation: ({ changes }) =>
      Math.min(
        changes.values().reduce((sum, { length }) => sum + length, 1),
        cachedChangesMax / 2,
      ),
  });

  constructor(private readonly pastEvents: PastEvents) {}

  find(root: string, context: DecisionContext): Backfill | undefined {
    const { readsAge, lastBackfillEnd } = getRuleSet(context);
    const isNeeded = readsAge || context.now < lastBackfillEnd;
    return isNeeded ? this.backfills.get(getKey(root, context)) : emptyBackfill;
  }

  /** Runs outside any write, so that a long ledger delays no other agent. */
  load(root: string, context: DecisionContext): Promise<void> {
    const key = getKey(root, context);
    return this.flights.run(key, async () => {
      const range = findBackfillRange(context);
      const events = range ? await this.pastEvents.loadEvents(root, range) : [];
      const startedAt = (await this.pastEvents.loadStartTime(root)) ?? context.now;
      this.backfills.set(key, { changes: buildBackfillChanges(events, context), startedAt });
    }).result;
  }
}
