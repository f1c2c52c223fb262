import { keywords } from './keywords.js';
import { matchFrom } from './spans.js';

/** What one pass over a text found. It has false positives, but no false negatives. */
export interface Prefilter {
  keywordIndexes: number[];
  /** A flag, or a word that `findPasswordArguments` looks for. */
  hasArgumentSyntax: boolean;
  /** As long a run of word characters, dots and hyphens as the shortest token has. */
  hasTokenRun: boolean;
}

const argumentWords = [' -', '\t-', 'echo ', 'printf ', 'identified ', 'sqlplus ', 'login '];
const argumentSyntax = new RegExp(`(?!\\s- )(?:${argumentWords.join('|')})`, 'iy');

const keywordBit = 1;
const argumentBit = 2;
const tokenLengthMin = 15;
const hashMask = 0x7fff;

/** A rolling hash of the last three characters, ignoring case. */
const updateHash = (hash: number, code: number): number => ((hash << 5) ^ (code | 32)) & hashMask;

const bitsByHash = new Uint8Array(hashMask + 1);
const isTokenCode = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w.-]/.test(String.fromCharCode(code))),
);

function addPrefixes(words: string[], bit: number): void {
  for (const word of words) {
    const hash = updateHash(updateHash(0, word.charCodeAt(0)), word.charCodeAt(1));
    // Any character may follow a word of two.
    const thirdCodes = word.length > 2 ? [word.charCodeAt(2)] : isTokenCode.keys();
    for (const code of thirdCodes) bitsByHash[updateHash(hash, code)]! |= bit;
  }
}
addPrefixes(keywords, keywordBit);
addPrefixes(argumentWords, argumentBit);

/** One table look-up per character costs far less than one regular expression per rule. */
export function runPrefilter(text: string): Prefilter {
  const keywordIndexes: number[] = [];
  let hash = 0;
  let hasArgumentSyntax = false;
  let runLength = 0;
  let hasTokenRun = false;
  for (let index = 0; index < text.length; index += 1) {
    const code = text.charCodeAt(index) & 127;
    hash = updateHash(hash, code);
    const bits = bitsByHash[hash]!;
    if (bits !== 0 && index >= 2) {
      if (bits & keywordBit) keywordIndexes.push(index - 2);
      if (bits & argumentBit)
        hasArgumentSyntax ||= matchFrom(argumentSyntax, text, index - 2) !== null;
    }
    runLength = (runLength + 1) & -isTokenCode[code]!;
    if (runLength === tokenLengthMin) hasTokenRun = true;
  }
  return { keywordIndexes, hasArgumentSyntax, hasTokenRun };
}
