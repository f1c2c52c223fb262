import { findPasswordArguments } from './arguments.js';
import { findAssignments } from './assignments.js';
import { findEncodedSpans, type FindSpans } from './encodings.js';
import { findFileSecrets, findPgpassPasswords, isScript } from './files.js';
import { runPrefilter } from './prefilter.js';
import { findPrivateKeys } from './private-keys.js';
import { ShellView } from './shell-view.js';
import { replaceSpans, type Span } from './spans.js';
import { findTokens } from './tokens.js';
import { findUnlabelledSecrets } from './unlabelled.js';

/** A shell may run a `command`, so there a secret ends at the first unquoted operator. */
export type TextSource = { type: 'command' } | { type: 'prose' } | { type: 'file'; path: string };

export const commandSource: TextSource = { type: 'command' };
export const proseSource: TextSource = { type: 'prose' };

export function findSecrets(text: string, source: TextSource): Span[] {
  const spans: Span[] = [];
  const isShell = source.type === 'file' ? isScript(source.path, text) : source.type === 'command';
  const view = new ShellView(text, isShell);
  const { keywordIndexes, hasArgumentSyntax, hasTokenRun } = runPrefilter(text);
  findTokens(view, hasTokenRun, spans);
  if (text.includes('PRIVATE KEY')) findPrivateKeys(text, spans);
  if (keywordIndexes.length > 0) findAssignments(view, keywordIndexes, spans);
  if (hasArgumentSyntax) findPasswordArguments(view, spans);
  if (isShell && text.includes('pgpass')) findPgpassPasswords(view, spans);
  findUnlabelledSecrets(view, source.type === 'file', spans);
  if (source.type === 'file') findFileSecrets(view, source.path, spans);
  // Only one level of embedded files is read, which keeps the time linear.
  for (const { start, end, path } of source.type === 'command' ? view.findEmbeddedFiles() : []) {
    for (const span of findSecrets(text.slice(start, end), { type: 'file', path })) {
      spans.push({ start: start + span.start, end: start + span.end });
    }
  }
  return spans;
}

/**
 * Replaces secrets with `[REDACTED]` in linear time. The judge receives the result, so a value that
 * could be either a secret or part of a command is kept.
 */
export const redactSource = (text: string, source: TextSource): string =>
  redactMatches(text, (part) => findSecrets(part, source), findDecodedSecrets);

const findDecodedSecrets: FindSpans = (text) => findSecrets(text, proseSource);

/** Replaces what `findSpans` finds in `text`, and what `findDecoded` finds in its encoded parts. */
export function redactMatches(text: string, findSpans: FindSpans, findDecoded = findSpans): string {
  const spans = [...findSpans(text), ...findEncodedSpans(text, findDecoded)];
  return spans.length === 0 ? text : replaceSpans(text, spans);
}

/** Directories, paths and program names recur in every call, and within one. */
const cleanTexts = new Set<string>();
const cleanTextCountMax = 4_096;
const cleanTextLengthMax = 256;

/** Redacts a command, or text of unknown origin. */
export function redactText(text: string): string {
  if (cleanTexts.has(text)) return text;
  const redacted = redactSource(text, commandSource);
  if (cleanTexts.size === cleanTextCountMax) cleanTexts.clear();
  // A copy, since a substring would retain the whole text that it was cut from.
  if (redacted === text && text.length <= cleanTextLengthMax) cleanTexts.add(structuredClone(text));
  return redacted;
}

/** Redacts a message to a model, where a password may contain unquoted shell operators. */
export const redactPrompt = (text: string): string => redactSource(text, proseSource);
