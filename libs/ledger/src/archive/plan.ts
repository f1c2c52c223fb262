import type { Verification } from '#contract';
import { type Facts, isAgentId, type LedgerEvent } from '#kernel';
import { LedgerVerifier } from '../verify/ledger-verifier.js';
import type { LedgerRow } from '../chain.js';
import { type Checkpoint, readHeader, type SignedHead } from '../verify/checkpoint.js';
import { type ChainHeads, readEntries } from '../verify/entries.js';
import { toChainHead } from '../head.js';
import type { Snapshot } from '../read/reader.js';
import type { CheckpointStore } from '../verify/checkpoint-store.js';

/** One archive file and its delete hold at most twice these limits. */
const batchLimits = { events: 2_000, characters: 8_000_000 } as const;

/** A contiguous range of one chain's old events. Empty if only retained rows are rechecked. */
export interface ArchiveSegment {
  root: string;
  end: SignedHead;
  events: number;
  characters: number;
  /** Ids of the events to retain, and of the sessions whose instructions to retain. */
  needed: Set<string>;
  sessions: Set<string>;
}

const referencedIdsSql = `
  SELECT id FROM reviews WHERE expires_at IS NULL OR expires_at > $2
  UNION SELECT about FROM holds
  UNION SELECT unnest(ARRAY[event_id, about]) FROM notices WHERE at < $1`;

function listOpenEventIds(facts: Facts): string[] {
  const open: { id: string; about?: string }[] = [
    ...[facts, facts.shadow].flatMap(({ breaches, strikes }) => [...breaches, ...strikes]),
    ...[...facts.supervisions, ...facts.revocations, ...facts.limits, ...facts.pendingRepairs],
    ...[...facts.permits, ...facts.refusals, ...facts.delegations],
  ];
  return open.flatMap(({ id, about }) => (about ? [id, about] : id));
}

/** Splits one chain's old events into segments. */
class ChainArchivePlanner {
  private readonly needed: Set<string>;
  private readonly sessions: Set<string>;
  private readonly instructedSessions = new Set<string>();
  private segment: ArchiveSegment | undefined;
  private isPastCutoff = false;

  constructor(
    private readonly ends: ChainHeads,
    private readonly cutoff: { seq: number; before: number },
    private readonly referencedIds: Set<string>,
    private readonly segments: ArchiveSegment[],
  ) {
    const facts = ends.stored && toChainHead(ends.stored).state.facts;
    this.needed = new Set(facts && listOpenEventIds(facts));
    this.sessions = new Set(facts?.instructions.map(({ session }) => session));
  }

  add(row: LedgerRow): void {
    const { root, base } = this.ends;
    const { id, seq, hash, session_id: session } = row;
    const isArchived = base && seq <= base.version;
    this.isPastCutoff ||=
      !isArchived &&
      (seq > this.cutoff.seq || (JSON.parse(row.body) as LedgerEvent).at >= this.cutoff.before);
    if (!this.isPastCutoff && this.referencedIds.has(id)) this.needed.add(id);
    if (session !== null) {
      if (!this.isPastCutoff && row.type === 'instruction') this.instructedSessions.add(session);
      const isLive = this.isPastCutoff || this.needed.has(id);
      if (isLive && this.instructedSessions.has(session)) this.sessions.add(session);
    }
    if (this.isPastCutoff) return;

    if (!this.segment || isBatchFull(this.segment)) {
      const end = { seq: base?.version ?? 0, hash: base?.hash ?? '' };
      const { needed, sessions } = this;
      this.segment = { root, end, events: 0, characters: 0, needed, sessions };
      this.segments.push(this.segment);
    }
    if (isArchived) return;
    this.segment.end = { seq, hash };
    this.segment.events += 1;
    this.segment.characters += row.body.length + (row.text?.length ?? 0);
  }
}

export const isBatchFull = (size: Pick<ArchiveSegment, 'events' | 'characters'>): boolean =>
  size.events >= batchLimits.events || size.characters >= batchLimits.characters;

/** Verifies the ledger, and selects the checkpointed events older than `before`. */
export async function planArchive(
  snapshot: Snapshot,
  store: CheckpointStore,
  savedCheckpoint: Checkpoint | null,
  before: number,
): Promise<{ report: Verification; segments: ArchiveSegment[] }> {
  const verifier = new LedgerVerifier(await readHeader(snapshot, store, savedCheckpoint));
  const references = await snapshot.query<{ id: string }>(referencedIdsSql, [before, Date.now()]);
  const referencedIds = new Set(references.rows.map(({ id }) => id));
  const cursors = await snapshot.query<{ root: string; seq: number }>('TABLE trace_cursors');
  const traceCursors = new Map(cursors.rows.map(({ root, seq }) => [root, seq]));
  const segments: ArchiveSegment[] = [];
  let planner: ChainArchivePlanner | undefined;
  for await (const entries of readEntries(snapshot, store.key.publicKey)) {
    for (const entry of entries) {
      verifier.add(entry);
      if ('event' in entry) planner!.add(entry.event);
      if (!('chain' in entry)) continue;
      const { root, signed } = entry.chain;
      // Proxy traces are archived once aggregated. The system chain has no cursor, so it stays.
      const seqMax = isAgentId(root) ? Infinity : (traceCursors.get(root) ?? 0);
      const seq = Math.min(signed?.seq ?? 0, seqMax);
      planner = new ChainArchivePlanner(entry.chain, { seq, before }, referencedIds, segments);
    }
  }
  return { report: verifier.end(), segments };
}
