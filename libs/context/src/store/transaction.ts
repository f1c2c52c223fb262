import type { LedgerEvent } from '#kernel';
import type { ContextEntry, ContextKey, ContextReader, ContextWriter } from './entries.js';
import { applyLimits, contextLimits, type EntryOptions } from './entries.js';
import { type ContextLog, erasuresKey, type LogRequest, type LogView } from './logs.js';

/** The committed context. Each method returns undefined for what is not loaded. */
export interface ContextSource {
  findEntries(key: string): readonly ContextEntry[] | undefined;
  findLog(request: LogRequest): ContextLog | undefined;
}

/** One root agent's uncommitted context changes, over its committed entries. */
export class ContextTransaction implements ContextReader {
  readonly added = new Map<string, ContextEntry[]>();
  readonly appended = new Map<string, ContextEntry[]>();
  readonly removed = new Map<string, ContextEntry[]>();
  readonly removedEventIds = new Set<string>();
  /** Keys that were read as empty because they are not loaded. If any, the work must be repeated. */
  readonly missingKeys = new Set<string>();
  readonly missingLogs = new Map<string, LogRequest>();

  constructor(
    private readonly source: ContextSource,
    private readonly now: number,
  ) {}

  get<Value>(key: ContextKey<Value>): readonly ContextEntry<Value>[] {
    const committed = this.source.findEntries(key);
    if (!committed) this.missingKeys.add(key);
    return this.applyChanges(key, committed ?? []) as ContextEntry<Value>[];
  }

  getLog<Log extends ContextLog>(request: LogRequest<Log>): LogView<Log> {
    const { key } = request;
    const erasureSeq = this.get(erasuresKey).at(-1)?.seq;
    if (erasureSeq) request = { ...request, variant: `${request.variant} ${erasureSeq}` };
    const log = this.source.findLog(request) as Log | undefined;
    // Until the erasures are loaded, the variant is not known.
    if (!log && !this.missingKeys.has(erasuresKey)) this.missingLogs.set(key, request);
    return { log, uncommitted: this.appended.get(key) ?? [] };
  }

  /** The entries of `key` after this transaction, given the `committed` ones. */
  applyChanges(key: string, committed: readonly ContextEntry[]): readonly ContextEntry[] {
    const added = this.added.get(key);
    const isUnchanged = !added && !this.removed.has(key) && this.removedEventIds.size === 0;
    if (isUnchanged && committed.every(({ expiresAt }) => expiresAt > this.now)) return committed;
    const removed = this.removed.get(key) ?? [];
    const isLive = (entry: ContextEntry): boolean =>
      entry.expiresAt > this.now &&
      !this.removedEventIds.has(entry.eventId) &&
      !removed.some(({ seq, ordinal }) => seq === entry.seq && ordinal === entry.ordinal);
    return applyLimits(committed.concat(added ?? []).filter(isLive));
  }

  /** `payloadText` is the stored payload of `event`. */
  createWriter({ id: eventId, seq, at }: LedgerEvent, payloadText = ''): ContextWriter {
    let entryCount = 0;
    const createEntry = (value: unknown, options: EntryOptions = {}): ContextEntry => {
      const { lifetimeMs = contextLimits.defaultLifetimeMs, expiresAt = at + lifetimeMs } = options;
      const payload = options.withPayload ? payloadText : undefined;
      const payloadLength = payload?.length ?? 0;
      return { eventId, seq, ordinal: entryCount++, at, expiresAt, value, payloadLength, payload };
    };
    return {
      get: (key) => this.get(key),
      getLog: (request) => this.getLog(request),
      add: (key, value, options) =>
        void this.added.getOrInsert(key, []).push(createEntry(value, options)),
      append: (key, value, lifetimeMs) =>
        void this.appended.getOrInsert(key, []).push(createEntry(value, { lifetimeMs })),
      remove: (key, entry) => void this.removed.getOrInsert(key, []).push(entry),
      removeEvent: (id) => void this.removedEventIds.add(id),
    };
  }
}
