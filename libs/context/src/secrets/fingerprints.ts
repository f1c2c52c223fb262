// A secret is matched by fingerprints: substrings that survive its embedding in a URL or a host name.
import { isRandomLike, type Span } from '#redaction';

const fingerprintLength = 16;
const secretLengthMin = 8;
// `{8,}` would push a stack frame per character.
const alphanumericRun = /[A-Za-z\d]{8}[A-Za-z\d]*/g;
const word = /[^\s"'`\\]{8}[^\s"'`\\]*/g;
const wordLengthMax = 512;
/** Matches every word that has a distinctive part. */
const distinctiveMark = /\d|\w[!@#%^]|[A-Za-z+/=]{16}/;
/** Each splits a word more finely, since a password may contain any of these separators. */
const separators = [/^[^=:]*[=:]/, /[=&?,;<>(){}[\]]/, /[=&?,;:/]|@(?=[^@]*$)/, /[=&?,;:/@.#]/];

/** The two ends of `text`, so that half of a long secret still matches. Host names ignore case. */
const getEnds = (text: string): string[] => [
  ...new Set([
    text.slice(0, fingerprintLength).toLowerCase(),
    text.slice(-fingerprintLength).toLowerCase(),
  ]),
];

const isDistinctive = (text: string): boolean =>
  text.length >= secretLengthMin && (isRandomLike(text) || /^[A-Z]{16}/.test(text));

/** Empty if `secret` is too plain to be told from ordinary text. */
export function getFingerprints(secret: string): string[] {
  // The start of a token or a key is often a constant header.
  const run = secret
    .match(alphanumericRun)
    ?.findLast((candidate) => candidate.length >= fingerprintLength && isDistinctive(candidate));
  if (run) return getEnds(run);
  return isDistinctive(secret) ? [secret.toLowerCase()] : [];
}

/** The parts of a word that may be a whole password. */
function listParts(text: string): string[] {
  const parts = new Set([text, text.replace(/[.,;:)]$/, '')]);
  for (const separator of separators) for (const part of text.split(separator)) parts.add(part);
  return [...parts].filter((part) => part.length <= wordLengthMax && isDistinctive(part));
}

/** The fingerprints of every secret that `text` may contain. */
export function* listCandidates(text: string): Generator<string> {
  for (const match of new Set(text.match(word))) {
    if (!distinctiveMark.test(match)) continue;
    for (const run of match.match(alphanumericRun) ?? [])
      if (run.length >= fingerprintLength && (/\d/.test(run) || isDistinctive(run)))
        yield* getEnds(run);
    for (const part of listParts(match)) yield part.toLowerCase();
  }
}

/** The parts of `text` that have one of `fingerprints`. */
export function findFingerprinted(text: string, fingerprints: Set<string>): Span[] {
  const spans: Span[] = [];
  for (const { 0: run, index } of text.matchAll(alphanumericRun))
    if (getEnds(run).some((end) => fingerprints.has(end)))
      spans.push({ start: index, end: index + run.length });
  for (const { 0: match, index } of text.matchAll(word))
    for (const part of listParts(match)) {
      if (!fingerprints.has(part.toLowerCase())) continue;
      for (const found of match.matchAll(new RegExp(RegExp.escape(part), 'g')))
        spans.push({ start: index + found.index, end: index + found.index + part.length });
    }
  return spans;
}
