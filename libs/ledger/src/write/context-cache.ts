import { LRUCache } from 'lru-cache';
import type { ContextEntry, ContextTransaction } from '#context';
import { LogCache } from './log-cache.js';

const cacheBytesMax = 32_000_000;
const keyOverheadBytes = 200;
const entryOverheadBytes = 400;

type Entries = readonly ContextEntry[];

const estimateBytes = (entries: Entries, key: string): number =>
  entries.reduce(
    (sum, { payload }) => sum + entryOverheadBytes + (payload?.length ?? 0),
    keyOverheadBytes + key.length,
  );

/**
 * Committed context entries, including empty keys. A chain gets a new generation whenever its head
 * is loaded, so the commit's check of the head also proves that its cached entries are current.
 */
export class ContextCache {
  private readonly entries = new LRUCache<string, Entries>({
    maxSize: cacheBytesMax,
    sizeCalculation: estimateBytes,
  });
  readonly logs = new LogCache();
  private lastGeneration = 0;

  createGeneration(): number {
    return ++this.lastGeneration;
  }

  find(generation: number, key: string): Entries | undefined {
    return this.entries.get(`${generation} ${key}`);
  }

  set(generation: number, key: string, entries: Entries): void {
    this.entries.set(`${generation} ${key}`, entries);
  }

  /** Applies a committed transaction, and returns the chain's generation after it. */
  apply(generation: number, transaction: ContextTransaction): number {
    // The keys of a removed event are unknown here.
    if (transaction.removedEventIds.size > 0) return this.createGeneration();
    // A removal can uncover an entry that was past the limit of a read.
    for (const key of transaction.removed.keys()) this.entries.delete(`${generation} ${key}`);
    for (const key of transaction.added.keys()) {
      const committed = this.find(generation, key);
      if (committed) this.set(generation, key, transaction.applyChanges(key, committed));
    }
    return generation;
  }
}
