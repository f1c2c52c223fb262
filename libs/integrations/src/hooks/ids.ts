import { limits } from '#contract/limits';

/** Loads node:crypto lazily: it is slow to load, and most hook runs do not need it. */
export const computeShortDigest = (text: string): string =>
  process.getBuiltinModule('node:crypto').hash('sha256', text).slice(0, 24);

/** Returns `text` if it is a valid id; else a sanitized prefix plus a digest for uniqueness. */
export function toIdentifier(
  text: string,
  lengthMax: number = limits.idCharacters,
  invalidCharacters = /[^ -~\u00a1-\ud7ff]/g,
): string {
  const sanitized = text.replace(invalidCharacters, '_').trim();
  if (text && sanitized === text && text.length <= lengthMax) return text;
  const digest = computeShortDigest(text);
  return `${sanitized.slice(0, lengthMax - digest.length - 1)}-${digest}`;
}
