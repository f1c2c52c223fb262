import { type LedgerRow, computeEventHash } from '../chain.js';
import { formatVersion, verifySignature, type SigningKey } from './checkpoint.js';
import type { ChainHead, StoredHead } from '../head.js';
import type { Snapshot } from '../read/reader.js';
import { encodeFacts } from '../stored-state.js';

/** The signed state at the end of a chain's archived prefix. Stored in the table `bases`. */
export interface ArchiveSnapshot extends StoredHead {
  version: number;
  /** Digest of the archived rows that are retained in `ledger`. Empty if there are none. */
  kept_digest: string;
  public_key: string;
  signature: string;
}

export const extendRetainedDigest = (digest: string, row: LedgerRow): string =>
  computeEventHash(digest, row.text_digest, row.hash + row.body);

function serializeForSigning(base: Omit<ArchiveSnapshot, 'signature'>): string {
  const { public_key, id, version, at, hash, facts, kept_digest } = base;
  const fields = [public_key, id, version, at, hash, facts, kept_digest];
  return JSON.stringify(['standing-base', formatVersion, ...fields]);
}

export function signArchiveSnapshot(
  root: string,
  head: ChainHead,
  keptDigest: string,
  key: SigningKey,
): ArchiveSnapshot {
  const { version, at, facts } = head.state;
  const unsigned = {
    ...{ id: root, version, at, hash: head.hash, facts: encodeFacts(facts) },
    kept_digest: keptDigest,
    public_key: key.publicKey,
  };
  return { ...unsigned, signature: key.sign(serializeForSigning(unsigned)) };
}

export function verifyArchiveSnapshot(
  base: ArchiveSnapshot,
  root: string,
  keys: string[],
): string | undefined {
  if (!keys.includes(base.public_key)) {
    return 'the base is forged, or its key is missing from STANDING_FORMER_PUBLIC_KEYS';
  }
  const isSigned = verifySignature(serializeForSigning(base), base.signature, base.public_key);
  return base.id === root && isSigned ? undefined : 'the base is forged';
}

export async function readArchiveSnapshots(
  snapshot: Snapshot,
  roots: string[],
): Promise<Map<string, ArchiveSnapshot>> {
  const { rows } = await snapshot.query<{ root: string; document: ArchiveSnapshot }>(
    'SELECT root, document FROM bases WHERE root = ANY($1)',
    [roots],
  );
  return new Map(rows.map(({ root, document }) => [root, document]));
}
