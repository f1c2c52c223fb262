import type { ContextEntry } from './entries.js';
import type { ContextLog, LogRequest } from './logs.js';
import { type ContextSource, ContextTransaction } from './transaction.js';

/** One root agent's context, for callers without a database. */
export class MemoryContext implements ContextSource {
  private readonly entries = new Map<string, readonly ContextEntry[]>();
  private readonly logs = new Map<string, ContextLog>();
  private readonly unapplied = new Map<string, ContextEntry[]>();
  private readonly keysByEventId = new Map<string, string[]>();

  begin(now: number): ContextTransaction {
    return new ContextTransaction(this, now);
  }

  findEntries(key: string): readonly ContextEntry[] {
    return this.entries.get(key) ?? [];
  }

  /** A log has one variant here, since the policy is fixed and nothing is erased. */
  findLog(request: LogRequest): ContextLog {
    const log = this.logs.getOrInsertComputed(request.key, () => request.create());
    for (const entry of this.unapplied.get(request.key) ?? []) log.apply(entry);
    this.unapplied.delete(request.key);
    return log;
  }

  commit(transaction: ContextTransaction): void {
    const { added, appended, removed, removedEventIds } = transaction;
    for (const [key, entries] of appended) this.unapplied.getOrInsert(key, []).push(...entries);
    for (const [key, entries] of added)
      for (const { eventId } of entries) this.keysByEventId.getOrInsert(eventId, []).push(key);
    const eventKeys = [...removedEventIds].flatMap((id) => this.keysByEventId.get(id) ?? []);
    for (const key of new Set([...added.keys(), ...removed.keys(), ...eventKeys]))
      this.entries.set(key, transaction.applyChanges(key, this.entries.get(key) ?? []));
  }
}
