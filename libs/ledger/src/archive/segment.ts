import { extendRetainedDigest, signArchiveSnapshot } from '../verify/archive-snapshot.js';
import type { ArchiveSnapshot } from '../verify/archive-snapshot.js';
import { deriveColumns } from '../head.js';
import { eventColumns, type LedgerRow } from '../chain.js';
import type { LedgerEntry } from '../verify/entries.js';
import { readLedger, type Snapshot } from '../read/reader.js';
import type { SigningKey } from '../verify/checkpoint.js';
import { ChainVerifier, type VerificationInputs } from '../verify/chain-verifier.js';
import type { ArchiveSegment } from './plan.js';

/** The entries to export, the new snapshot and the ids to delete for one segment. */
export interface SegmentChanges {
  entries: LedgerEntry[];
  base: ArchiveSnapshot;
  removed: string[];
}

/** Re-reads `segment` and the rows retained before it, and verifies them against `end`. */
export async function prepareSegmentChanges(
  snapshot: Snapshot,
  segment: ArchiveSegment,
  base: ArchiveSnapshot | undefined,
  inputs: VerificationInputs,
  key: SigningKey,
): Promise<SegmentChanges> {
  const { root, end } = segment;
  const ends = { root, base, stored: null, signed: end };
  const verifier = new ChainVerifier(ends, inputs);
  const rows: LedgerRow[] = [];
  const events: LedgerEntry[] = [];
  for await (const batch of readLedger(snapshot, eventColumns, { root, through: end.seq })) {
    for (const event of batch) {
      verifier.add(event);
      rows.push({ ...event, text: null });
      if (event.seq > (base?.version ?? 0)) events.push({ event });
    }
  }
  const fault = verifier.endSegment();
  if (fault) throw new Error(`${root}, event ${fault.seq}: ${fault.fault}`);

  const references = await snapshot.query<{ about: string }>(
    'SELECT about FROM ledger WHERE about = ANY($1) AND seq > $2',
    [rows.map(({ id }) => id), end.seq],
  );
  // A row with a missing payload is retained until its erasure event has been verified.
  const referencedIds = references.rows.map(({ about }) => about);
  const needed = new Set([...segment.needed, ...referencedIds, ...verifier.missingPayloads.keys()]);
  const kept = selectRetainedRows(rows, needed, segment.sessions);
  const keptDigest = [...kept.values()].reduce(extendRetainedDigest, '');
  const nextBase = signArchiveSnapshot(root, verifier.head, keptDigest, key);
  const { version, at, hash, facts } = nextBase;
  const stored = { id: root, version, at, hash, facts, ...deriveColumns(verifier.head.state) };
  return {
    entries: events.length > 0 ? [{ chain: { ...ends, stored, signed: null } }, ...events] : [],
    base: nextBase,
    removed: rows.map(({ id }) => id).filter((id) => !kept.has(id)),
  };
}

/**
 * A decision and the events about it are retained or removed together. Reviews and labelled traces
 * are always retained, since reliability is counted from them.
 */
function selectRetainedRows(
  rows: LedgerRow[],
  needed: Set<string>,
  sessions: Set<string>,
): Map<string, LedgerRow> {
  const subjectIds = new Map<string, string>();
  const neededSubjectIds = new Set<string>();
  for (const { id, about, type } of rows) {
    subjectIds.set(id, about ? (subjectIds.get(about) ?? about) : id);
    if (needed.has(id) || (type === 'note' && about)) neededSubjectIds.add(subjectIds.get(id)!);
  }
  const kept = new Map<string, LedgerRow>();
  for (const row of rows) {
    const isKept =
      neededSubjectIds.has(subjectIds.get(row.id)!) ||
      row.type === 'review' ||
      (row.type === 'instruction' && sessions.has(row.session_id!)) ||
      (row.type === 'erasure' && kept.has(row.about!));
    if (isKept) kept.set(row.id, row);
  }
  return kept;
}
