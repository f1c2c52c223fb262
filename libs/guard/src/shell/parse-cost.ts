/**
 * Estimates the parser's work beyond one pass, in characters. It rescans a substitution or `${…}`
 * at each nesting level, and a line's here-documents for each new one.
 */
export function estimateParseCost(source: string): number {
  if (!/[({]|<</.test(source)) return 0;
  const nestingCost = Math.max(estimateBracketCost(source), estimateSubstitutionCost(source));
  return Math.max(nestingCost, estimateSubscriptCost(source));
}

/** For each `${a[}` the parser scans back to the last `]`, about 64 times faster than it parses. */
function estimateSubscriptCost(source: string): number {
  if (!source.includes('${')) return 0;
  let cost = 0;
  let closeIndex = 0;
  let isOpen = false;
  for (const { 0: token, index } of source.matchAll(/[[\]}]/g)) {
    if (token === ']') closeIndex = index;
    else if (token === '}' && isOpen) cost += (index - closeIndex) / 64;
    isOpen = token === '[';
  }
  return cost;
}

function estimateBracketCost(source: string): number {
  let cost = 0;
  let depth = 0;
  let hereDocuments = 0;
  let scanned = 0;
  for (const { 0: token, index } of source.matchAll(/[$<>]?\(|\)|<<|\n/g)) {
    cost += depth * (index - scanned);
    scanned = index;
    if (token === '\n') hereDocuments = 0;
    else if (token === '<<') cost += hereDocuments++ / 16;
    else if (token === ')') depth = Math.max(0, depth - 1);
    else if (token !== '(' || depth > 0) depth += 1;
  }
  return cost + depth * (source.length - scanned);
}

/** Exceeds the budget of any call of this length, so estimation can stop. */
const getCostLimit = (source: string): number => 2_000_000 + source.length * 16;

/** Quotes can hide a bracket and restart in each substitution, so each is measured separately. */
function estimateSubstitutionCost(source: string): number {
  let cost = 0;
  for (const { 0: opener, index } of source.matchAll(/[$<>](?:\\\n){0,64}\(|\$(?:\\\n){0,64}\{/g)) {
    const closer = opener.endsWith('(') ? ')' : '}';
    cost += findSubstitutionEnd(source, index + opener.length, closer) - index;
    if (cost > getCostLimit(source)) return Infinity;
  }
  return cost;
}

const inCommand = /\S\\\n|\\[^]|\$['{]|[()'"`]|(?<![^\s;&|()<>])(?:#|case\s)|(?<!<)<<(?!<)/g;
const inQuotes = /\\[^]|\$[({]|["`]/g;
const inBraces = /\\[^]|\$[({']|[}'"`]/g;
const tokensByCloser: Record<string, RegExp> = {
  ')': inCommand,
  '"': inQuotes,
  '}': inBraces,
  "'": /'/g,
  '`': /\\[^]|`/g,
  "\\'": /\\[^]|'/g,
};
const closersByOpener: Record<string, string> = {
  '(': ')',
  '$(': ')',
  '${': '}',
  "$'": "\\'",
  "'": "'",
  '"': '"',
  '`': '`',
};

/** Returns `source.length` after a comment, `case` or here-document, which need a full parser. */
function findSubstitutionEnd(source: string, start: number, outerCloser: string): number {
  const closerStack = [outerCloser];
  let index = start;
  for (let closer = closerStack.at(-1); closer; closer = closerStack.at(-1)) {
    const pattern = tokensByCloser[closer]!;
    pattern.lastIndex = index;
    const token = pattern.exec(source)?.[0] ?? '';
    index = pattern.lastIndex;
    if (token === closer.at(-1)) closerStack.pop();
    else if (closersByOpener[token]) closerStack.push(closersByOpener[token]);
    else if (!token.startsWith('\\')) return source.length;
  }
  return index;
}
