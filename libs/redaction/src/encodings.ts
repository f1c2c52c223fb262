// Decodes the encoded parts of a text, and maps each result back to its source range.
import type { Span } from './spans.js';

export interface DecodedText {
  text: string;
  /** The range of the source that encodes `span` of `text`. */
  toSourceSpan(span: Span): Span;
}

export type FindSpans = (text: string) => Span[];

export const encodingDepthMax = 3;

const encodedLengthMin = 8;

const printableRun = /[\n -~]{8}[\n -~]*/g;
/** A line break or a dot that splits a long encoded value into lines or DNS labels. */
const wrap = /(?:\r?\n|\.)(?<=[\w+/-]{16}(?:\r?\n|\.))(?=[\w+/-]{2})/g;
const percentEscape = /%[\da-f]{2}/gi;
/** It has no shell operator, so its redaction cannot hide a command. */
const shellWord = /[^\s"'`\\;&|<>()]+/g;

const binaryEncodings = [
  {
    name: 'base64',
    run: /[\w+/-]{11}[\w+/-]*/g,
    marker: /[A-Z].{0,8}[A-Z\d]/,
    unitLength: 4,
    unitBytes: 3,
    zero: 'A',
  },
  {
    name: 'hex',
    run: /[\da-f]{16}[\da-f]*/gi,
    marker: /\d/,
    unitLength: 2,
    unitBytes: 1,
    zero: '0',
  },
] as const;

/** Replaces each match of `pattern` with at most one character. */
function replaceMatches(
  source: string,
  pattern: RegExp,
  decodeMatch: (match: string) => string,
): DecodedText {
  // Built on demand, since few texts hold a secret.
  let sourceIndexes: number[] | undefined;
  const listSourceIndexes = (): number[] => {
    const indexes: number[] = [];
    let cursor = 0;
    for (const { 0: match, index } of source.matchAll(pattern)) {
      while (cursor < index + decodeMatch(match).length) indexes.push(cursor++);
      cursor = index + match.length;
    }
    while (cursor <= source.length) indexes.push(cursor++);
    return indexes;
  };
  return {
    text: source.replace(pattern, decodeMatch),
    toSourceSpan({ start, end }) {
      sourceIndexes ??= listSourceIndexes();
      return { start: sourceIndexes[start]!, end: sourceIndexes[end]! };
    },
  };
}

/** Decodes each run at every alignment, since other text may precede the encoded value. */
function* decodeRuns(
  source: DecodedText,
  { name, run, marker, unitLength, unitBytes, zero }: (typeof binaryEncodings)[number],
): Generator<DecodedText> {
  // All runs are decoded in one buffer. Zero bytes separate their segments.
  const segments: (Span & { byteStart: number })[] = [];
  let padded = '';
  for (const { 0: match, index } of source.text.matchAll(run)) {
    if (!marker.test(match)) continue;
    for (let offset = 0; offset < unitLength; offset += 1) {
      const byteStart = (padded.length / unitLength) * unitBytes;
      segments.push({ start: index + offset, end: index + match.length, byteStart });
      const paddingLength = 2 * unitLength - ((match.length - offset) % unitLength);
      padded += match.slice(offset) + zero.repeat(paddingLength);
    }
  }
  if (segments.length === 0) return;
  const decoded = Buffer.from(padded, name).toString('latin1');
  let segmentIndex = 0;
  for (const { 0: text, index } of decoded.matchAll(printableRun)) {
    while ((segments[segmentIndex + 1]?.byteStart ?? Infinity) <= index) segmentIndex += 1;
    const segment = segments[segmentIndex]!;
    const toSourceIndex = (textIndex: number): number =>
      segment.start + ((index + textIndex - segment.byteStart) * unitLength) / unitBytes;
    yield {
      text,
      toSourceSpan: ({ start, end }) =>
        source.toSourceSpan({
          start: Math.floor(toSourceIndex(start)),
          end: Math.min(Math.ceil(toSourceIndex(end)), segment.end),
        }),
    };
  }
}

/** The printable texts that `text` holds in base64 or hex. */
export function decodeBinaryRuns(text: string): DecodedText[] {
  const encodings = binaryEncodings.filter(
    ({ run, marker }) => marker.test(text) && text.search(run) !== -1,
  );
  if (encodings.length === 0) return [];
  const unwrapped = replaceMatches(text, wrap, () => '');
  return encodings.flatMap((encoding) => [...decodeRuns(unwrapped, encoding)]);
}

const decodePercent = (escape: string): string =>
  String.fromCharCode(parseInt(escape.slice(1), 16));

function decodeUrlWords(text: string): DecodedText[] {
  if (text.search(percentEscape) === -1) return [];
  const words = text.matchAll(shellWord).filter(([word]) => word.search(percentEscape) !== -1);
  return Array.from(words, ({ 0: word, index }): DecodedText => {
    const decoded = replaceMatches(word, percentEscape, decodePercent);
    return {
      text: decoded.text,
      toSourceSpan(span) {
        const { start, end } = decoded.toSourceSpan(span);
        return { start: index + start, end: index + end };
      },
    };
  });
}

/** The ranges of `text` that encode, in base64, hex or a URL, what `findSpans` finds. */
export function findEncodedSpans(text: string, findSpans: FindSpans, depth = 1): Span[] {
  if (depth > encodingDepthMax || text.length < encodedLengthMin) return [];
  return [...decodeUrlWords(text), ...decodeBinaryRuns(text)].flatMap((decoded) =>
    [...findSpans(decoded.text), ...findEncodedSpans(decoded.text, findSpans, depth + 1)].map(
      (span) => decoded.toSourceSpan(span),
    ),
  );
}
