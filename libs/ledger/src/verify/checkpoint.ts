import crypto, { type KeyObject } from 'node:crypto';
import type { CheckpointStore } from './checkpoint-store.js';
import type { Snapshot } from '../read/reader.js';

/** Version of the ledger's row, checkpoint and export formats. */
export const formatVersion = 1;

/** The head of a chain at the last checkpoint. */
export interface SignedHead {
  seq: number;
  hash: string;
}

export interface Checkpoint {
  /** 1-based sequence number per signing key. */
  number: number;
  at: string;
  events: number;
  heads_digest: string;
  public_key: string;
  signature: string;
}

/** The keys and checkpoints that a ledger is verified against: the first line of an export. */
export interface LedgerHeader {
  public_key: string;
  /** The newest in the `CheckpointStore`. */
  kept: Checkpoint | null;
  /** The database's checkpoint of the same number. */
  copy: Checkpoint | null;
  /** The database's newest, which is later than `kept` if another replica signed it. */
  newest: Checkpoint | null;
  former_keys: string[];
  /** The file has one segment of each chain, and no checkpoint. */
  archive?: true;
}

/** A private or public Ed25519 key: 32 bytes in hex. */
export const signingKeyPattern = /^[0-9a-f]{64}$/i;

const asymmetricKeyType = 'ed25519';

export class SigningKey {
  readonly publicKey: string;
  private readonly key: KeyObject;

  constructor(secret: string) {
    const key = Buffer.from(secret, 'hex');
    this.key = crypto.createPrivateKey({ key, format: 'raw-private', asymmetricKeyType });
    const publicKey = crypto.createPublicKey(this.key).export({ format: 'raw-public' });
    this.publicKey = publicKey.toString('hex');
  }

  sign(message: string): string {
    return crypto.sign(null, Buffer.from(message), this.key).toString('hex');
  }
}

export function verifySignature(message: string, signature: unknown, publicKey: string): boolean {
  if (typeof signature !== 'string') return false;
  const key = Buffer.from(publicKey, 'hex');
  const signer = crypto.createPublicKey({ key, format: 'raw-public', asymmetricKeyType });
  return crypto.verify(null, Buffer.from(message), signer, Buffer.from(signature, 'hex'));
}

export const serializeCheckpoint = (checkpoint: Omit<Checkpoint, 'signature'>): string => {
  const { number, at, events, heads_digest, public_key } = checkpoint;
  const fields = ['standing-checkpoint', formatVersion, public_key, number, at, events];
  return JSON.stringify([...fields, heads_digest]);
};

/** A digest of chain heads, which must be added in the byte order of `root`. */
export class HeadsDigest {
  events = 0;
  private readonly hash = crypto.createHash('sha256');

  add(root: string, { seq, hash }: SignedHead): void {
    this.events += seq;
    this.hash.update(`${JSON.stringify([root, seq, hash])}\n`);
  }

  end(): string {
    return this.hash.digest('hex');
  }

  verifyAgainst(checkpoint: Checkpoint | null): string | undefined {
    if (!checkpoint) return this.events > 0 ? 'the checkpoint is missing' : undefined;
    return this.end() === checkpoint.heads_digest
      ? undefined
      : `the signed heads do not match checkpoint ${checkpoint.number}`;
  }
}

export function verifyCheckpoints(header: LedgerHeader): string | undefined {
  const { public_key, kept, copy, newest } = header;
  const isForged = (checkpoint: Checkpoint | null): boolean =>
    checkpoint !== null &&
    !verifySignature(serializeCheckpoint(checkpoint), checkpoint.signature, public_key);
  if (isForged(kept)) return "the home's checkpoint is forged, or was signed with another key";
  if (isForged(copy) || isForged(newest)) return 'a checkpoint in the database is forged';
  if (!kept) return undefined;
  return copy?.signature === kept.signature && newest && newest.number >= kept.number
    ? undefined
    : `checkpoint ${kept.number} is missing from the database`;
}

/** Read `kept` before `snapshot` begins, or it could be newer than the snapshot. */
export async function readHeader(
  snapshot: Snapshot,
  { key, formerKeys }: CheckpointStore,
  kept: Checkpoint | null,
): Promise<LedgerHeader> {
  const { rows } = await snapshot.query<Pick<LedgerHeader, 'copy' | 'newest'>>(
    `SELECT (SELECT document FROM checkpoints WHERE public_key = $1 AND number = $2) AS copy,
      (SELECT document FROM checkpoints WHERE public_key = $1 ORDER BY number DESC LIMIT 1) AS newest`,
    [key.publicKey, kept?.number],
  );
  return { public_key: key.publicKey, kept, ...rows[0]!, former_keys: formerKeys };
}
