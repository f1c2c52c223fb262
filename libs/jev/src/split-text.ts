const pieceCharsMin = 40;
const overlapCharsMax = 2_000;

export const countJsonChars = (value: unknown): number => JSON.stringify(value).length;

/** The longest prefix within `charsMax`, up to a line or sentence end if its second half has one. */
function takePrefix(text: string, charsMax: number): string {
  let prefix = text.slice(0, charsMax);
  for (let size; (size = countJsonChars(prefix)) > charsMax;) {
    prefix = prefix.slice(0, Math.floor((prefix.length * charsMax) / size));
  }
  if (prefix.length === text.length) return prefix;
  const end = Math.max(prefix.lastIndexOf('\n'), prefix.lastIndexOf('. ')) + 1;
  return end > prefix.length / 2 ? prefix.slice(0, end) : prefix;
}

/** Prefers the start of a line or sentence: a sentence without its "never" means the opposite. */
function findOverlapStart(piece: string): number {
  const earliest = piece.length - Math.min(overlapCharsMax, Math.floor(piece.length / 5));
  return earliest + piece.slice(earliest).search(/\n|\.(?: |$)/) + 1;
}

/**
 * Splits `text` into pieces of at most `charsMax` JSON characters. They overlap, so that a short
 * statement at a boundary is whole in one of them. Undefined if `charsMax` is too small.
 */
export function splitText(text: string, charsMax: number): string[] | undefined {
  if (countJsonChars(text) <= charsMax) return [text];
  if (charsMax < pieceCharsMin) return undefined;
  const pieces: string[] = [];
  for (let rest = text; ;) {
    const piece = takePrefix(rest, charsMax);
    pieces.push(piece.toWellFormed());
    if (piece.length === rest.length) return pieces;
    rest = rest.slice(findOverlapStart(piece));
  }
}
