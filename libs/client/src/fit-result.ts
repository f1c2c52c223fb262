import { inspect } from 'node:util';
import { parseJson } from '#common/json';
import { limits } from '#contract/limits';
import { cloneInput } from './clone-input.js';

/** Leaves room for the request's other fields. */
const resultBytesMax = limits.bodyBytes - 16_384;
/** JSON needs at most 6 bytes for a character. */
const endLength = Math.floor(resultBytesMax / 12);

/**
 * Returns a form of a tool's `result` that the service accepts. One that is too large, too deep or
 * not JSON becomes text, of which both ends are kept.
 */
export function fitResult(result: unknown): unknown {
  let text: string | undefined;
  try {
    text = JSON.stringify(result);
    if (text === undefined) return undefined;
    if (Buffer.byteLength(text) <= resultBytesMax) return cloneInput(parseJson(text), 'result', 2);
  } catch {
    text ??= inspect(result, { depth: 8, maxArrayLength: null, maxStringLength: null });
  }
  return text.length > 2 * endLength
    ? `${text.slice(0, endLength)}\n${text.slice(-endLength)}`
    : text;
}
