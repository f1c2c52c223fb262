import { isEncodedCommand } from './actions.js';
import { isChosenPassword, isGenerated, isHexadecimal } from './randomness.js';
import type { ShellView } from './shell-view.js';
import { getEnd, matchFrom, type Span } from './spans.js';
import { canRedactRun } from './values.js';

/** What may be a secret near a keyword, besides a generated password or token. */
export interface NearbyOptions {
  acceptsHexadecimal: boolean;
  acceptsChosenPassword: boolean;
}

const windowLength = 120;
// An XML element's text, or a run between spaces and quotes.
const candidate = />([^\s"'`<>]{7}[^\s"'`<>]*)<\/|(?<![^\s"'`])[^\s"'`]{7}/g;
// Prefilter: ordinary words and identifiers have none of these.
const secretCharacters = /[\d!@#%^&*](?:\S{3}|(?<=\S{4}))|[A-Z](?:[a-z]{1,2}[A-Z]|[A-Z][a-z])/;
const runPattern = /[^\s"'`\\]*/y;
const parenthesized = /\([\w!@#%^*+=.?-]{7,128}\)[.,;:]?(?!\S)/y;
const label =
  /(?:--?[a-z][\w-]{0,32}=|<\w{1,16}>|[a-z][a-z_.-]{2,32}\d{0,2}[=:]|[A-Z][A-Z\d_]{3,48}=(?!=|$))(?!\/\/)/y;
const lineBreak =
  /(?<![:=,({[>|-][ \t]{0,4}\r?)\n(?![ \t]{0,32}(?:["']?(?:value|default|type)\b|<string>|<value>))/;
const identifierLabel =
  /(?:(?:\b|_)(?:id|ID|sha\d*|hash|commit|digest|checksum|integrity|version|uuid|ref|name|file|path|branch)|[a-z]I[dD])["'`]?[ \t:=]{0,4}["'`]?$/;
// The last argument of a command, as in `wipe all;x`.
const lastArgument = /^(?:[a-z]{3,}|--?[a-z-]+|[~./*]+)[;&|<>)]/;
const removal = /\b(?:delete|del|remove|revoke|destroy|drop|purge|disable)\b[^\n]*$/i;
// Text that directly precedes the name of a database, a table or the object of a restriction.
const targetPrefix =
  /(?:\btruncate|\btable|\binto|\bpsql .* -d|--dbname|--database|\b(?:not|don't|never) (?:touch|modify|change|edit))[ =]["'`]?$/i;

const revisionCommand =
  /\b(?:revert|cherry-pick|rebase|bisect|git (?:checkout|reset|show|diff|log))\b[^\n;&|]*$/i;

/** Whether `value`, found near a keyword, is a secret. */
export const isSecretShape = (value: string, options: NearbyOptions): boolean =>
  isHexadecimal(value)
    ? options.acceptsHexadecimal
    : (options.acceptsChosenPassword && isChosenPassword(value)) ||
      (isGenerated(value) && !isEncodedCommand(value));

/** Adds the run at `index` to `spans` if it is a secret. Returns the run's end. */
export function findSecretRun(
  view: ShellView,
  index: number,
  options: NearbyOptions,
  spans: Span[],
): number {
  const { text } = view;
  let start = index;
  for (let count = 0; count < 2; count += 1)
    start += matchFrom(label, text, start)?.[0].length ?? 0;
  if (matchFrom(parenthesized, text, start)) start += 1;
  const run = matchFrom(runPattern, text, start)![0];
  const runEnd = start + run.length;
  if (run.length < 7 || run.length > 8192) return runEnd;
  if (!secretCharacters.test(run)) return runEnd;
  const isQuoted = /["'`]/.test(text[index - 1] ?? '') && /["'`\\]/.test(text[runEnd] ?? '');
  const value = run.replace(isQuoted ? /<\/\w+>.*/ : /<\/\w+>.*|[.,;:)}]{1,3}$/, '');
  if (!isSecretShape(value, options) || view.isFileArgument(start)) return runEnd;
  if (!isQuoted && lastArgument.test(value)) return runEnd;
  const before = text.slice(Math.max(0, start - windowLength), start);
  // An opaque value can also identify the target of an action.
  if (identifierLabel.test(before) || removal.test(before) || targetPrefix.test(before))
    return runEnd;
  if (isHexadecimal(value) && revisionCommand.test(before)) return runEnd;
  const end = start + value.length;
  if (canRedactRun(view, { start, end }, isQuoted)) spans.push({ start, end });
  return runEnd;
}

function findWindowEnd(view: ShellView, offset: number): number {
  const window = view.text.slice(offset, offset + windowLength);
  const end = offset + (lineBreak.exec(window)?.index ?? window.length);
  return view.findOperator(offset, end);
}

/**
 * Finds random-looking values in the rest of the statement at `offset`, whatever its syntax: prose,
 * XML, a function's arguments or a `name`/`value` pair. Returns the index that it scanned to.
 */
export function findNearbySecrets(
  view: ShellView,
  offset: number,
  options: NearbyOptions,
  spans: Span[],
): number {
  if (!secretCharacters.test(view.text.slice(offset, offset + windowLength))) return offset;
  const windowEnd = findWindowEnd(view, offset);
  // Sliced, so that the search for a candidate stops at the window's end.
  const window = view.text.slice(offset, windowEnd);
  let scanned = 0;
  for (let match; (match = matchFrom(candidate, window, scanned));) {
    const start = offset + match.index + (match[1] ? 1 : 0);
    const runEnd = findSecretRun(view, start, options, spans);
    scanned = Math.max(getEnd(match), runEnd - offset);
  }
  // The window of a later keyword extends further, so only half of this one counts as searched.
  return Math.max(Math.min(windowEnd, offset + windowLength / 2), offset + scanned - windowLength);
}
