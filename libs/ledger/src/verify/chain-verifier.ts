import { isDeepStrictEqual } from 'node:util';
import { evolve, type LedgerEvent } from '#kernel';
import { verifyArchiveSnapshot, extendRetainedDigest } from './archive-snapshot.js';
import { computePayloadDigest } from '#engine';
import { computeEventHash, type EventColumns, extractColumns, type LedgerRow } from '../chain.js';
import type { ChainHeads } from './entries.js';
import { deriveColumns, emptyHead, type ChainHead, toChainHead } from '../head.js';

const reportedErrorsMax = 100;
const saltCharacters = 36;

export interface IntegrityError {
  /** Null for an error in a checkpoint, a policy or a file. */
  agent_id: string | null;
  seq: number | null;
  fault: string;
}

export class IntegrityErrorList {
  readonly items: IntegrityError[] = [];

  add(fault: IntegrityError | undefined): void {
    if (fault && this.items.length < reportedErrorsMax) this.items.push(fault);
  }

  /** Errors without a chain come first, and are exempt from `reportedErrorsMax`. */
  addGeneral(fault: string | undefined): void {
    if (fault) this.items.unshift({ agent_id: null, seq: null, fault });
  }
}

export interface VerificationInputs {
  policyDigests: ReadonlySet<string>;
  /** The public keys accepted for archive snapshots. */
  keys: string[];
}

/** Verifies one chain's rows in order, from its archive snapshot to the first error. */
export class ChainVerifier {
  head: ChainHead = emptyHead;
  private error: IntegrityError | undefined;
  private retainedDigest = '';
  /** By id, the `seq` of each event that has no payload and no erasure event yet. */
  readonly missingPayloads = new Map<string, number>();

  constructor(
    private readonly ends: ChainHeads,
    private readonly inputs: VerificationInputs,
  ) {
    const { root, base, signed } = ends;
    if (!base) return;
    const isAhead = signed && signed.seq <= base.version && signed.hash !== base.hash;
    const fault =
      verifyArchiveSnapshot(base, root, inputs.keys) ??
      (isAhead ? 'the base differs from the checkpoint' : undefined);
    if (fault) this.error = { agent_id: root, seq: null, fault };
    else this.head = toChainHead(base);
  }

  add(row: LedgerRow): void {
    if (this.error) return;
    const { base } = this.ends;
    if (base && row.seq <= base.version) {
      this.retainedDigest = extendRetainedDigest(this.retainedDigest, row);
      this.error = this.toError(row.seq, this.verifyPayload(row) ?? this.verifyBody(row, false));
    } else {
      const seq = this.head.state.version + 1;
      const fault = this.verifyLink(row) ?? this.verifyPayload(row) ?? this.verifyBody(row, true);
      this.error = this.toError(seq, fault);
    }
  }

  /** For a segment that ends at the signed head of a longer chain. */
  endSegment(): IntegrityError | undefined {
    const { base, signed } = this.ends;
    const { version } = this.head.state;
    if (this.error) return this.error;
    if (base && this.retainedDigest !== base.kept_digest) {
      const fault = 'the rows that were kept from archiving do not match the base';
      return this.toError(base.version, fault);
    }
    if (!signed || signed.seq <= version) return undefined;
    return this.toError(version, `the chain is cut off: the checkpoint has ${signed.seq} events`);
  }

  /** An archive file has neither the earlier retained rows nor later erasure events. */
  endArchive(): IntegrityError | undefined {
    return this.error ?? this.toError(this.head.state.version, this.verifyStoredHead());
  }

  /** Compares the folded chain with the agent's stored and signed heads. */
  end(): IntegrityError | undefined {
    const { version } = this.head.state;
    if (version === 0) return this.error ?? this.toError(1, 'the whole chain is missing');
    const error = this.endSegment() ?? this.toError(version, this.verifyStoredHead());
    const [seq] = this.missingPayloads.values();
    if (error || !seq) return error;
    return this.toError(seq, 'the text was removed without an erasure event');
  }

  private toError(seq: number, fault: string | undefined): IntegrityError | undefined {
    return fault === undefined ? undefined : { agent_id: this.ends.root, seq, fault };
  }

  private verifyLink(row: LedgerRow): string | undefined {
    const { root, signed } = this.ends;
    if (row.seq !== this.head.state.version + 1 || row.root !== root) return 'the event is missing';
    if (row.hash !== computeEventHash(this.head.hash, row.text_digest, row.body)) {
      return 'the event does not match its hash';
    }
    if (row.seq !== signed?.seq || row.hash === signed.hash) return undefined;
    return 'the chain was rewritten at or before this event: it differs from the checkpoint';
  }

  private verifyPayload(row: LedgerRow): string | undefined {
    if (row.text === null) {
      if (row.text_digest !== null) this.missingPayloads.set(row.id, row.seq);
      return undefined;
    }
    // With a variable salt length, a prefix of `text` could be moved into `salt` undetected.
    const digest = row.salt?.length === saltCharacters && computePayloadDigest(row.salt, row.text);
    return digest && digest === row.text_digest ? undefined : 'the text does not match its digest';
  }

  private verifyBody(row: LedgerRow, shouldFold: boolean): string | undefined {
    try {
      const event = JSON.parse(row.body) as LedgerEvent;
      const stepMs = event.type === 'clock_reset' ? event.step_ms : 0;
      if (shouldFold && event.at + stepMs < this.head.state.at)
        return 'its time is earlier than the event before';
      const columns = extractColumns(event);
      for (const name of Object.keys(columns) as (keyof EventColumns)[]) {
        if (row[name] !== columns[name]) return `the column ${name} does not match the event`;
      }
      if (!this.inputs.policyDigests.has(event.policy_digest)) return 'its policy is not stored';
      if (event.type === 'erasure') this.missingPayloads.delete(event.about);
      if (shouldFold) this.head = { state: evolve(this.head.state, event), hash: row.hash };
      return undefined;
    } catch {
      return 'the event cannot be read';
    }
  }

  private verifyStoredHead(): string | undefined {
    const { stored } = this.ends;
    const { state, hash } = this.head;
    if (!stored) return 'the agent has events but no stored relations';
    if (stored.hash !== hash) return 'the chain does not end where the agent says';
    const { trust, suspended, due_at } = stored;
    const isConsistent =
      isDeepStrictEqual(toChainHead(stored).state, state) &&
      isDeepStrictEqual({ trust, suspended, due_at }, deriveColumns(state));
    return isConsistent ? undefined : 'the stored relations differ from the fold of the ledger';
  }
}
