import { createHmac, randomBytes } from 'node:crypto';
import type { ComputeDigest } from '#context';

const digestLength = 16; // 96 bits

/** For callers whose context ends with the process. */
const processKey = randomBytes(32).toString('hex');

/** Callers that share a context must use the same `digestKey`. */
export const createDigester =
  (digestKey: string = processKey): ComputeDigest =>
  (text) =>
    createHmac('sha256', digestKey).update(text).digest('base64url').slice(0, digestLength);
