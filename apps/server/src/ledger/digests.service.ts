import { createHmac, createSecretKey, hash, type KeyObject, randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { stringify } from 'safe-stable-stringify';
import { isRawNumber } from '#common/json';
import type { IdempotencyRecord } from '#kernel';
import { LedgerRepository } from './ledger.repository.js';

const digestLength = 22; // 132 bits

/** No double prints as this integer, so no other value serializes like a tagged `RawNumber`. */
const rawNumberTag = 2n ** 53n + 1n;

/** `stringify` writes a `RawNumber` as `{"rawJSON":…}`, which a request could also contain. */
function serializeCanonically(value: object): string {
  const json = stringify(value);
  if (!json.includes('"rawJSON"')) return json;
  return stringify(value, (_key, item: unknown) =>
    isRawNumber(item) ? [rawNumberTag, item.rawJSON] : item,
  )!;
}

/** HMACs of unredacted requests. The key prevents guessing a secret from a stored digest. */
@Injectable()
export class DigestsService implements OnModuleInit {
  /** The key of the context's digests, which a worker thread also computes. */
  contextKey!: string;
  private key!: KeyObject;

  constructor(private readonly repository: LedgerRepository) {}

  async onModuleInit(): Promise<void> {
    const value = await this.repository.getOrCreateSecret(
      'digest',
      randomBytes(32).toString('hex'),
    );
    this.key = createSecretKey(value, 'hex');
    this.contextKey = this.computeDigest(['context key']);
  }

  /** Independent of the order of the keys in `value`. */
  computeDigest(value: object): string {
    const digest = createHmac('sha256', this.key)
      .update(serializeCanonically(value))
      .digest('base64url');
    return digest.slice(0, digestLength);
  }

  buildRetry(idParts: string[], request: object): IdempotencyRecord {
    return { key: computeRetryKey(idParts), digest: this.computeDigest(request) };
  }
}

/** `idParts` is the client's request id with its namespace, such as the agent and the session. */
export const computeRetryKey = (idParts: string[]): string =>
  hash('sha256', idParts.join('\n'), 'base64url').slice(0, digestLength);
