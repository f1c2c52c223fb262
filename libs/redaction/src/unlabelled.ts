import { nearToken, nearWeakKeyword } from './keywords.js';
import { findSecretRun } from './nearby.js';
import type { ShellView } from './shell-view.js';
import { getEnd, scanMatches, type Span } from './spans.js';

// A string with a digit and an upper-case letter. At the start of a command it would be a program.
const mixedLiteral =
  /["'](?=[^\s"'`\\]{12})(?<=[\w,:=([>'"] ?["'])(?=[^\s"'`\\\d]{0,40}\d)(?=[^\s"'`\\A-Z]{0,40}[A-Z])(?=([^\s"'`\\]{12,128})["'])/g;
const passwordSymbol = /[!@#%^&$*?;~]/;
const description = String.raw` is (?:my|the|our) (?:\w{1,16} ){0,3}(?:key|token|secret|password)\b`;
const anyDescription = new RegExp(description);
const beforeDescription = new RegExp(
  `(?<![^\\s"'\`])(?=[^\\s"'\`]{7,256}["'\`]?${description})`,
  'g',
);

/**
 * Finds generated strings that no keyword precedes. Outside files they must have a password's
 * symbols, since an alphanumeric one may identify the target of the call.
 */
export function findUnlabelledSecrets(view: ShellView, isFile: boolean, spans: Span[]): void {
  const { text } = view;
  if (text.includes('"') || text.includes("'"))
    scanMatches(mixedLiteral, text, (match) => {
      const [, literal = ''] = match;
      if (passwordSymbol.test(literal) || (isFile && literal.length >= 20)) {
        return findSecretRun(view, getEnd(match), nearWeakKeyword, spans);
      }
    });
  if (view.isShell || isFile || !anyDescription.test(text)) return;
  scanMatches(beforeDescription, text, ({ index }) =>
    Math.max(findSecretRun(view, index, nearToken, spans), index + 1),
  );
}
