export const placeholder = '[REDACTED]';

/** A range of text; `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

/** Replaces `spans`, in any order, with `placeholder`. Overlapping or adjacent spans are merged. */
export function replaceSpans(text: string, spans: Span[]): string {
  let result = '';
  let cursor = -1;
  for (const { start, end } of spans.sort((one, other) => one.start - other.start)) {
    if (start > cursor) result += text.slice(Math.max(cursor, 0), start) + placeholder;
    cursor = Math.max(cursor, end);
  }
  return result + text.slice(Math.max(cursor, 0));
}

/** Returns the next match of a global or sticky `pattern`, without the copy that `matchAll` makes. */
export function matchFrom(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

export const getEnd = (match: RegExpExecArray): number => match.index + match[0].length;

/** Calls `visit` per match. It may return the index to resume at, which keeps the scan linear. */
export function scanMatches(
  pattern: RegExp,
  text: string,
  visit: (match: RegExpExecArray) => number | void,
): void {
  let match = matchFrom(pattern, text, 0);
  while (match) match = matchFrom(pattern, text, Math.max(visit(match) ?? 0, getEnd(match)));
}
