import { LRUCache } from 'lru-cache';
import type { ContextEntry, ContextLog, LogRequest } from '#context';

const cachedItemsMax = 1_000_000;
/** An empty log takes as much memory as this many items. */
const logOverheadItems = 10;

export interface CachedLog {
  log: ContextLog;
  variant: string;
  /** The `seq` of the newest entry applied. */
  lastSeq: number;
  /** The size with which it was last put in the cache. */
  measuredSize?: number;
  /** The chain's generation in which it was up to date, as in `ContextCache`. */
  generation?: number;
}

/** Folded logs. Unlike entries, they outlive a generation: a log is append-only, so it catches up. */
export class LogCache {
  private readonly logs = new LRUCache<string, CachedLog>({
    maxSize: cachedItemsMax,
    // A log that the cache refused would be loaded whole for every call.
    sizeCalculation: ({ log }) => Math.min(log.size + logOverheadItems, cachedItemsMax / 2),
  });

  find(root: string, key: string): CachedLog | undefined {
    return this.logs.get(`${root} ${key}`);
  }

  /** The cached log if it can catch up with a chain of `version` events, else a new one. */
  open(root: string, request: LogRequest, version: number): CachedLog {
    const cached = this.find(root, request.key);
    const { variant } = request;
    const isUsable = cached?.variant === variant && cached.lastSeq <= version;
    return isUsable ? cached : { log: request.create(), variant, lastSeq: 0 };
  }

  /** Applies committed `entries`, which follow `cached.lastSeq`. */
  extend(root: string, key: string, cached: CachedLog, entries: ContextEntry[]): void {
    for (const entry of entries) cached.log.apply(entry);
    cached.lastSeq = entries.at(-1)?.seq ?? cached.lastSeq;
    // The cache computes a size only for a value that it does not hold. Doing so is slow.
    const { size } = cached.log;
    if (cached.measuredSize && size < cached.measuredSize * 1.1) return;
    cached.measuredSize = size + logOverheadItems;
    this.logs.delete(`${root} ${key}`);
    this.logs.set(`${root} ${key}`, cached);
  }

  /** After a failover, the database may lack entries that a log has applied. */
  clear(): void {
    this.logs.clear();
  }
}
