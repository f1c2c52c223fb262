import { isEncodedCommand, mayContainAction } from './actions.js';
import type { SecretKind } from './names.js';
import { isChosenPassword, isGenerated } from './randomness.js';
import type { ShellView } from './shell-view.js';
import { getEnd, matchFrom, placeholder, type Span } from './spans.js';
import { hasBase64Casing, isKeyword, isRandomLike, isCommandOrLocation } from './words.js';

/** A position at which the preceding text indicates a secret. */
export interface ValuePosition {
  index: number;
  kind: SecretKind;
  /** The name of the assigned variable, if any. */
  name?: string;
  /** `joined` is `a=b`; `spaced` is `a: b` or `a = b`; `argument` is `--a b`. */
  form: 'joined' | 'spaced' | 'argument';
}

// No space, quote, operator or expansion: redacting such a word cannot change the parse.
const inertWord = /[^\s\0-\x1f"'`;&|<>(){}[\],\\$]*/y; // eslint-disable-line no-control-regex
const unspacedRun = /[^\s"'`\\]{1,128}(?![^\s"'`\\])/y;
// The next parameter of a query or a connection string.
const nextParameter = /&[a-z_]+=|[;,](?:[A-Z]?[a-z][a-z._]{1,16}){1,3}(?:=|$)/;
const openingQuote = /\\?["']/y;
const scheme = /(?:bearer|basic|token|bot|apikey|negotiate) {1,4}/iy;
const lineEnd = /[ \t]{0,8}(?:[\r\n#"']|\\n|$)/y;
const cookieName = /;? ?([\w.-]{1,64})=/y;

const readWord = (text: string, index: number): string =>
  matchFrom(inertWord, text, index)?.[0] ?? '';

function skipPattern(pattern: RegExp, text: string, index: number): number {
  const match = matchFrom(pattern, text, index);
  return match ? getEnd(match) : index;
}

/** Whether the string literal `value` can be redacted whole: it is a password, not a command. */
export function isSecretLiteral(value: string, kind: SecretKind): boolean {
  if (value.length < 3 || isKeyword(value) || value.includes(placeholder)) return false;
  if (mayContainAction(value, false) || isEncodedCommand(value)) return false;
  if (!/\s/.test(value)) return true;
  return kind === 'password' && /^\w[\w !?.,@#']*$/.test(value);
}

/** Whether redacting `span`, which has no spaces but may have shell operators, hides no action. */
export function canRedactRun(view: ShellView, span: Span, isQuoted: boolean): boolean {
  const run = view.text.slice(span.start, span.end);
  if (readWord(run, 0) === run) return isGenerated(run) || !isCommandOrLocation(run);
  const mayBeParsed = view.isShell ? view.hasEvaluator() : !isQuoted;
  return view.isData(span) && !mayContainAction(run, mayBeParsed);
}

/** Returns the end of the password at `start` if it contains shell syntax that is only data. */
function findSymbolPasswordEnd(
  view: ShellView,
  start: number,
  isQuoted: boolean,
): number | undefined {
  let run = matchFrom(unspacedRun, view.text, start)?.[0] ?? '';
  if (!isQuoted) run = run.slice(0, nextParameter.exec(run)?.index).replace(/[,;.]$/, '');
  else if (!/["'\\]/.test(view.text[start + run.length] ?? '')) return undefined;
  if (readWord(run, 0) === run || run.includes(placeholder)) return undefined;
  const isPlainPassword = /^[\w!@#%^*+=.?-]+[$&][\w!@#%^*+=.?$&-]*$/.test(run) && /\d/.test(run);
  const isPassword = isGenerated(run) || isChosenPassword(run) || isPlainPassword;
  const span = { start, end: start + run.length };
  return isPassword && canRedactRun(view, span, isQuoted) ? span.end : undefined;
}

/** In `token: accessToken` and `f(password=given)`, the value is code. */
function isCode(text: string, word: string, end: number, { form, kind }: ValuePosition): boolean {
  if (text[end] === '(' || text[end] === '[') return true;
  if (form === 'argument' || isGenerated(word)) return false;
  const isMember = /^[A-Za-z_]\w*[?!]?\.[A-Za-z_][\w.?!]*$/.test(word) && !hasBase64Casing(word);
  if (form === 'joined') return /[,)]/.test(text[end] ?? '') && (isMember || !isRandomLike(word));
  if (isMember || /^[*&!]|^(?:u?int|float|base)\d/i.test(word)) return true;
  if (isRandomLike(word)) return false;
  const endsLine = matchFrom(lineEnd, text, end) !== null;
  return kind !== 'password' || !endsLine || /[a-z][A-Z]|(?:^|_)(?:password|secret)$/.test(word);
}

function isSecretWord(view: ShellView, word: string, position: ValuePosition): boolean {
  if (word === '' || isKeyword(word) || isEncodedCommand(word)) return false;
  if (position.form !== 'joined' && view.isFileArgument(position.index)) return false;
  if (isGenerated(word)) return true;
  if (isCommandOrLocation(word)) return false;
  if (/^[-=%]/.test(word) && !hasBase64Casing(word)) return false;
  if (position.kind !== 'password' && /^[\d.]{1,8}$/.test(word)) return false;
  if (word.length >= 16 && isRandomLike(word)) return true;
  // In `TOKEN=src; rm -r $TOKEN`, the value is the command's target.
  return !position.name || !view.isExpanded(position.name) || isRandomLike(word);
}

function findCookies(view: ShellView, offset: number, spans: Span[]): number {
  const { text } = view;
  let end = offset;
  for (let pair; (pair = matchFrom(cookieName, text, end));) {
    const start = getEnd(pair);
    const word = readWord(text, start);
    const isFirst = end === offset;
    end = start + word.length;
    // `; NAME=value command` sets that command's environment.
    if (!isFirst && text[end] === ' ') break;
    const position: ValuePosition = { index: start, kind: 'cookie', name: pair[1], form: 'joined' };
    if (isSecretWord(view, word, position)) spans.push({ start, end });
  }
  return end;
}

/** Adds the secret at `position`, if any, to `spans`. Returns the index that it scanned to. */
export function findValue(view: ShellView, position: ValuePosition, spans: Span[]): number {
  const { text } = view;
  const contentStart = skipPattern(openingQuote, text, position.index);
  const isQuoted = contentStart > position.index;
  if (position.kind === 'cookie' && matchFrom(cookieName, text, contentStart)) {
    return findCookies(view, contentStart, spans);
  }
  const start =
    isQuoted || position.form !== 'joined' ? skipPattern(scheme, text, contentStart) : contentStart;
  const word = readWord(text, start);
  const end = start + word.length;

  const passwordEnd = findSymbolPasswordEnd(view, start, isQuoted);
  if (passwordEnd && !view.isFileArgument(start)) {
    spans.push({ start, end: passwordEnd });
    return passwordEnd;
  }
  if (isQuoted && !/["'\\]/.test(text[end] ?? '"')) {
    const closeIndex = view.findLiteralEnd(contentStart - 1);
    const isUsed = view.isExpanded(position.name ?? '') || view.isFileArgument(start);
    const literal = text.slice(start, closeIndex ?? start);
    const isExpanding =
      view.isShell &&
      text[contentStart - 1] === '"' &&
      /^\$|\$(?:[A-Z_]{2}|[a-z]{4})/.test(literal);
    if (closeIndex && !isUsed && !isExpanding && isSecretLiteral(literal, position.kind)) {
      spans.push({ start, end: closeIndex });
      return closeIndex;
    }
    // The first of several words may be a program name.
    if (!isRandomLike(word)) return end;
  }
  const form = start > contentStart ? 'argument' : position.form;
  if (!isQuoted && isCode(text, word, end, { ...position, form })) return end;
  if (!isSecretWord(view, word, { ...position, index: start, form })) return end;
  spans.push({ start, end });
  return end;
}
