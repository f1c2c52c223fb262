import { closeSync, openSync, readSync, statSync } from 'node:fs';
import type { Payload } from '../model.js';
import { toObject, tryParseJson } from '../payload.js';

/** Holds the longest reply that a model can write between a result and the next hook event. */
const tailBytesMax = 2 * 1024 * 1024;
const newline = 0x0a;

/** Empty if `path` is not a readable regular file: clients can run without a transcript. */
function readBytes(path: string, side: 'head' | 'tail', bytesMax: number): Buffer {
  let descriptor: number | undefined;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return Buffer.alloc(0);
    const bytes = Buffer.allocUnsafe(Math.min(stats.size, bytesMax));
    const position = side === 'head' ? 0 : stats.size - bytes.length;
    descriptor = openSync(path, 'r');
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, position));
  } catch {
    return Buffer.alloc(0);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

export const readHead = (path: string, bytesMax: number): string =>
  readBytes(path, 'head', bytesMax).toString();

/** Parses only the lines in the tail of the JSON Lines file `path` that have the string `value`. */
export function readEntries(path: string, value: string): Payload[] {
  const tail = readBytes(path, 'tail', tailBytesMax);
  const needle = JSON.stringify(value);
  const entries: Payload[] = [];
  for (let index = tail.indexOf(needle); index >= 0;) {
    const start = tail.lastIndexOf(newline, index) + 1;
    const newlineIndex = tail.indexOf(newline, index);
    const end = newlineIndex < 0 ? tail.length : newlineIndex;
    entries.push(toObject(tryParseJson(tail.toString('utf8', start, end))));
    index = tail.indexOf(needle, end);
  }
  return entries;
}
