import { randomUUID } from 'node:crypto';
import { clockSkewMsMax } from '#kernel';

let [lastMs, count, prefix] = [0, 0, ''];

/**
 * A UUIDv7 that is monotonic within this process, which `crypto.randomUUIDv7` is not. It follows a
 * clock reset, as event times do, because searches by time use id ranges.
 */
export function newId(): string {
  const now = Date.now();
  if (now < lastMs - clockSkewMsMax) lastMs = 0;
  if (now > lastMs || count === 0xfff) {
    [lastMs, count] = [Math.max(now, lastMs + 1), 0];
    const time = lastMs.toString(16).padStart(12, '0');
    prefix = `${time.slice(0, 8)}-${time.slice(8)}-`;
  }
  return prefix + (0x7000 + count++).toString(16) + randomUUID().slice(18);
}
