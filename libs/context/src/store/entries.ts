// The context is an index over one root agent's events: each key holds a list of entries.
import type { ContextLog, LogRequest, LogView } from './logs.js';

export const dayMs = 86_400_000;

export const contextLimits = {
  /** A read returns only the newest entries of a key. A reader must treat a full list as incomplete. */
  entriesPerKey: 256,
  /** A read returns payloads, newest first, up to this total. */
  payloadCharactersPerKey: 2_000_000,
  /** No client reports the end of a session. */
  defaultLifetimeMs: 30 * dayMs,
} as const;

/** `Value` is the type of the JSON values under the key. */
export type ContextKey<Value> = string & { readonly valueType?: Value };

/** The parts are stored, as a digest, so a released key never changes. */
export const createKey = <Value>(...parts: string[]): ContextKey<Value> => parts.join('\n');

export interface ContextEntry<Value = unknown> {
  /** The event that added it. Erasing that event's payload removes it. */
  eventId: string;
  seq: number;
  /** Its index among the entries of that event. */
  ordinal: number;
  at: number;
  expiresAt: number;
  value: Value;
  /** The length of the event's payload if the entry was added `withPayload`, else 0. */
  payloadLength: number;
  payload?: string;
}

export interface ContextReader {
  /** The unexpired entries, oldest first. A key that is not cached costs a database read. */
  get<Value>(key: ContextKey<Value>): readonly ContextEntry<Value>[];
  getLog<Log extends ContextLog>(request: LogRequest<Log>): LogView<Log>;
}

export interface EntryOptions {
  lifetimeMs?: number;
  /** Overrides `lifetimeMs`, for an entry that replaces another. */
  expiresAt?: number;
  /** A read also returns the event's payload, which is not stored a second time. */
  withPayload?: boolean;
}

/** The changes that one event makes. None of them reads the key. */
export interface ContextWriter extends ContextReader {
  add<Value>(key: ContextKey<Value>, value: NoInfer<Value>, options?: EntryOptions): void;
  remove<Value>(key: ContextKey<Value>, entry: ContextEntry<Value>): void;
  /** Adds to a key that is read with `getLog`. An event adds at most one entry to each log. */
  append(key: string, value: unknown, lifetimeMs: number): void;
  /** Removes all entries that the event `eventId` added. */
  removeEvent(eventId: string): void;
}

/** Applies `contextLimits` to `entries`, as the database does when it loads a key. */
export function applyLimits(entries: ContextEntry[]): ContextEntry[] {
  const newest = entries.slice(-contextLimits.entriesPerKey);
  let characterCount = 0;
  for (let index = newest.length - 1; index >= 0; index -= 1) {
    const entry = newest[index]!;
    characterCount += entry.payloadLength;
    if (characterCount > contextLimits.payloadCharactersPerKey && entry.payload !== undefined)
      newest[index] = { ...entry, payload: undefined };
  }
  return newest;
}
