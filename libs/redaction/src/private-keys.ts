import { getEnd, matchFrom, scanMatches, type Span } from './spans.js';
import { isCommandOrLocation } from './words.js';

const header = /-----BEGIN [A-Z0-9 ]{0,24}PRIVATE KEY(?: BLOCK)?-----/g;
const bodyToken = /-----END |\\[rn]|([A-Za-z0-9+/]+={0,2})/g;
const lineBreak = /^(?:\s|\\{1,2}[rn]){1,64}$/;
const beforeFooter = /(?:\s|\\{1,2}[rn]){0,64}(?:-----END |=[A-Za-z0-9+/]{4}\s)/y;
const lineCharsMin = 20;

/**
 * Finds the base64 lines of private key blocks, with or without a footer. Other text between the
 * markers is kept, since an agent can put them around a script.
 */
export function findPrivateKeys(text: string, spans: Span[]): void {
  scanMatches(header, text, (begin) => {
    let body: Span | undefined;
    let match = matchFrom(bodyToken, text, getEnd(begin));
    for (; match && match[0] !== '-----END '; match = matchFrom(bodyToken, text, getEnd(match))) {
      const [, word] = match;
      if (word === undefined) continue;
      const end = getEnd(match);
      const isLastLine = /[A-Z\d=]/.test(word) && matchFrom(beforeFooter, text, end) !== null;
      if ((word.length < lineCharsMin && !isLastLine) || isCommandOrLocation(word)) continue;
      if (body && lineBreak.test(text.slice(body.end, match.index))) body.end = end;
      else spans.push((body = { start: match.index, end }));
    }
    return match?.index ?? text.length;
  });
}
