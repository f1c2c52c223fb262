import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { createHomeFile, readHomeFile, writeHomeFile } from '#config';
import { type Checkpoint, signingKeyPattern, SigningKey } from './checkpoint.js';

export const signingKeyFile = 'signing.key';
export const checkpointFile = 'checkpoint.json';

/** Stores the signing key and the newest checkpoint in the home, outside the database. */
export class CheckpointStore {
  readonly key: SigningKey;

  constructor(
    private readonly home: string,
    configuredKey: string | undefined,
    /** Earlier public keys, still accepted for archive snapshots. */
    readonly formerKeys: string[],
  ) {
    if (!formerKeys.every((former) => signingKeyPattern.test(former))) {
      throw new Error(
        'STANDING_FORMER_PUBLIC_KEYS: expected keys of 64 hex digits, with commas between',
      );
    }
    const secret =
      configuredKey ?? createHomeFile(home, signingKeyFile, randomBytes(32).toString('hex'));
    if (!signingKeyPattern.test(secret)) {
      const source = configuredKey ? 'STANDING_SIGNING_KEY' : join(home, signingKeyFile);
      throw new Error(`${source}: expected 64 hex digits, such as from openssl rand -hex 32`);
    }
    this.key = new SigningKey(secret);
  }

  loadCheckpoint(): Checkpoint | null {
    const text = readHomeFile(this.home, checkpointFile);
    if (text === undefined) return null;
    try {
      return JSON.parse(text) as Checkpoint;
    } catch {
      // A corrupt file must fail signature verification, not count as missing.
      return {} as Checkpoint;
    }
  }

  saveCheckpoint(checkpoint: Checkpoint): void {
    writeHomeFile(this.home, checkpointFile, JSON.stringify(checkpoint));
  }
}
