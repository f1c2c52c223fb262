// The table `context_entries`: how a commit changes it, and how keys are loaded.
import { hash } from 'node:crypto';
import { type ContextEntry, contextLimits } from '#context';
import type { PendingAppend } from './pending-append.js';

/** A key can be longer than an index entry may be. */
export const hashContextKey = (key: string): string =>
  hash('sha256', key, 'base64url').slice(0, 22);

export interface ContextRow {
  root: string;
  key: string;
  entry: ContextEntry;
}

/** The context changes of a batch. */
export class ContextRows {
  readonly added: ContextRow[] = [];
  readonly removed: ContextRow[] = [];
  readonly removedEventIds: string[] = [];

  constructor(appends: PendingAppend[]) {
    for (const { root, agentContext } of appends) {
      const { added, appended, removed, removedEventIds } = agentContext;
      for (const [key, entries] of [...added, ...appended]) {
        // The statement's DELETE cannot see the rows that its INSERT adds.
        const removedHere = removed.get(key) ?? [];
        const isKept = ({ eventId, ordinal }: ContextEntry): boolean =>
          !removedEventIds.has(eventId) &&
          !removedHere.some((other) => other.eventId === eventId && other.ordinal === ordinal);
        this.added.push(...toRows(root, key, entries.filter(isKept)));
      }
      for (const [key, entries] of removed) this.removed.push(...toRows(root, key, entries));
      this.removedEventIds.push(...removedEventIds);
    }
  }
}

const toRows = (root: string, key: string, entries: ContextEntry[]): ContextRow[] =>
  entries.map((entry) => ({ root, key: hashContextKey(key), entry }));

/** `index` is the 1-based index of the requested key. */
export interface LoadedRow {
  index: string;
  event_id: string;
  seq: string;
  ordinal: number;
  at: string;
  expires_at: string;
  value: string;
  payload_length: number;
  payload: string | null;
}

export const loadContextSql = `
  SELECT index, event_id, seq, ordinal, at, expires_at, value, payload_length,
    CASE WHEN payload_length > 0 AND newer_length <= ${contextLimits.payloadCharactersPerKey}
      THEN (SELECT text FROM ledger WHERE id = event_id) END AS payload
  FROM unnest($1::text[], $2::text[], $3::bigint[]) WITH ORDINALITY AS asked (root, key, now, index),
  LATERAL (
    SELECT *, sum(payload_length) OVER (ORDER BY seq DESC, ordinal DESC ROWS UNBOUNDED PRECEDING) AS newer_length
    FROM context_entries
    WHERE root = asked.root AND key = asked.key AND expires_at > asked.now
    ORDER BY seq DESC, ordinal DESC LIMIT ${contextLimits.entriesPerKey}
  ) AS entry
  ORDER BY seq, ordinal`;

/** Keeps each statement short. Other agents' writes wait until a log is loaded. */
export const logPageSize = 20_000;

export const loadLogsSql = `
  SELECT index, event_id, seq, ordinal, at, expires_at, value, payload_length
  FROM unnest($1::text[], $2::text[], $3::bigint[], $4::bigint[])
    WITH ORDINALITY AS asked (root, key, now, last_seq, index),
  LATERAL (
    SELECT * FROM context_entries
    WHERE root = asked.root AND key = asked.key AND seq > last_seq AND expires_at > asked.now
    ORDER BY seq LIMIT ${logPageSize}
  ) AS entry
  ORDER BY seq`;

export const toContextEntry = (row: LoadedRow): ContextEntry => ({
  eventId: row.event_id,
  seq: Number(row.seq),
  ordinal: row.ordinal,
  at: Number(row.at),
  expiresAt: Number(row.expires_at),
  value: JSON.parse(row.value),
  payloadLength: row.payload_length,
  payload: row.payload ?? undefined,
});
