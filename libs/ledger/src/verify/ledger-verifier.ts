import type { Verification } from '#contract';
import { type Policy, formatPolicyLabel, isAgentId } from '#kernel';
import { computePolicyDigest } from '#policy';
import { HeadsDigest, type LedgerHeader, readHeader, verifyCheckpoints } from './checkpoint.js';
import { type ChainHeads, type LedgerEntry, readEntries, type StoredPolicy } from './entries.js';
import { withSnapshot } from '../read/reader.js';
import type { CheckpointStore } from './checkpoint-store.js';
import { ChainVerifier, IntegrityErrorList } from './chain-verifier.js';

/** Verifies a ledger from the database or from an export, one entry at a time. */
export class LedgerVerifier {
  readonly errors = new IntegrityErrorList();
  private readonly counts = { agents: 0, events: 0, events_archived: 0 };
  private unsignedCount = 0;
  private readonly heads = new HeadsDigest();
  private readonly policyDigests = new Set<string>();
  private chain: ChainVerifier | undefined;
  private signedSeq = 0;
  private baseSeq = 0;

  constructor(readonly header: LedgerHeader) {}

  add(entry: LedgerEntry): void {
    if ('event' in entry) {
      this.chain!.add(entry.event);
      if (entry.event.seq <= this.baseSeq) return;
      this.counts.events += 1;
      if (entry.event.seq > this.signedSeq) this.unsignedCount += 1;
    } else if ('chain' in entry) {
      this.startChain(entry.chain);
    } else {
      const { digest } = entry.policy;
      this.policyDigests.add(digest);
      if (matchesDigest(entry.policy)) return;
      this.errors.addGeneral(`the stored policy ${digest} does not match its digest`);
    }
  }

  end(): Verification {
    const { errors, header, counts, unsignedCount: events_after_checkpoint } = this;
    this.endChain();
    const fault = verifyCheckpoints(header);
    errors.addGeneral(fault ?? this.heads.verifyAgainst(header.newest));
    const [checkpoint, faults] = [fault ? null : header.newest, errors.items];
    return { whole: faults.length === 0, ...counts, events_after_checkpoint, checkpoint, faults };
  }

  private endChain(): void {
    this.errors.add(this.header.archive ? this.chain?.endArchive() : this.chain?.end());
  }

  private startChain(ends: ChainHeads): void {
    this.endChain();
    const { public_key, former_keys, archive } = this.header;
    const keys = [public_key, ...former_keys];
    this.chain = new ChainVerifier(ends, { policyDigests: this.policyDigests, keys });
    this.baseSeq = this.chain.head.state.version;
    this.counts.events_archived += this.baseSeq;
    this.signedSeq = archive ? Infinity : (ends.signed?.seq ?? 0);
    if (ends.signed) this.heads.add(ends.root, ends.signed);
    if (isAgentId(ends.root)) this.counts.agents += 1;
  }
}

function matchesDigest({ digest, label, document }: StoredPolicy): boolean {
  const policy = { ...(JSON.parse(document) as Policy) };
  if (policy.digest !== digest || formatPolicyLabel(policy) !== label) return false;
  return computePolicyDigest(policy) === digest;
}

export function verifyDatabase(databaseUrl: string, store: CheckpointStore): Promise<Verification> {
  const savedCheckpoint = store.loadCheckpoint();
  return withSnapshot(databaseUrl, async (snapshot) => {
    const verifier = new LedgerVerifier(await readHeader(snapshot, store, savedCheckpoint));
    for await (const entries of readEntries(snapshot, store.key.publicKey)) {
      for (const entry of entries) verifier.add(entry);
    }
    return verifier.end();
  });
}
