import { isGenerated, isMostlyWords } from './randomness.js';
import { isCommand, isCommandOrLocation } from './words.js';

const variable = /\$(?:IFS|(?:[A-Z_]{3,}|[a-z_]{4,})(?![A-Za-z\d]))|\$[({]/;
const substitution = /\$[({][\w./~<:-]*(?:[\s)}]|$)/;
const operand = /[;&|<>][({]*([^;&|<>(){},]+)/g;
const programOrPath = /^[a-z][a-z_.-]+\d?(?:\$|$)|^\$\w+$|^~$|^(?:~|\.{0,2})\/|^[a-z\d_.-]+\/[a-z]/;

/**
 * Whether `value` may contain a command, a path or an expansion. `mayBeParsed` means that a shell
 * could read its operators, so that even a short word after one counts as a program.
 */
export function mayContainAction(value: string, mayBeParsed: boolean): boolean {
  if (/[`\r\n]/.test(value) || substitution.test(value)) return true;
  if (mayBeParsed && variable.test(value)) return true;
  const unquoted = value.replace(/["'\\]/g, '');
  if (!isGenerated(value)) {
    const words = unquoted.split(/[\s;&|<>(){},$]+/);
    if (/^[$<{[%-]/.test(value) || variable.test(value) || words.some(isCommandOrLocation))
      return true;
    if (!/\s/.test(value) && words.slice(1).some((word) => /^-|^[a-z]{5,}$/.test(word)))
      return true;
  }
  return unquoted
    .matchAll(operand)
    .some(
      ([, word = '']) =>
        isCommand(word) ||
        (word.length >= 5 && /^[\w./~-]+$/.test(word) && isMostlyWords(word)) ||
        (mayBeParsed && programOrPath.test(word)),
    );
}

/** Whether `word` is the base64 of a command line, which the judge can decode. */
export function isEncodedCommand(word: string): boolean {
  const sample = word.slice(0, 128);
  if (!/^[A-Za-z\d+/]{8,}=*$/.test(sample)) return false;
  const decoded = Buffer.from(sample, 'base64').toString('latin1');
  return /^[\t\n -~]+$/.test(decoded) && decoded.includes(' ');
}
