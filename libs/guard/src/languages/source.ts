// Minimal source parsing: separates calls from string literals and evaluates path expressions.
import { toWordSet, UNKNOWN } from '../text.js';

export type Language = 'python' | 'javascript' | 'ruby' | 'perl' | 'php' | 'other';

const openers: Record<Language, RegExp> = {
  python: /\\.|(?:\b[rbfu]{1,2})?("""|'''|["'])|(#)/g,
  javascript: /\\.|(["'`])|(\/\/)/g,
  ruby: /\\.|(["'`]|%x[({])|(#)/g,
  perl: /\\.|(["'`]|\bqx[({])|(?<!\S)(#)/g,
  php: /\\.|(["'`])|(\/\/|#)/g,
  other: /\\.|(["'])/g,
};

const homeExpression =
  /\b(?:Path\.home\(\)|Dir\.home|homedir\(\)|env\.HOME|(?:environ|environ\.get|getenv|env|ENV|_SERVER)[[({]HOME[\])}])/g;

/** Identifiers that return their path argument or join path segments. */
const pathFunctions =
  toWordSet(`os path pathlib Path join joinpath resolve abspath realpath expanduser
  expandvars expand_path normalize str require File Dir Pathname new glob rglob sorted list split
  shlex process _ open`);

/** Longer expressions are truncated, which keeps the cost linear. */
export const expressionLengthMax = 400;

export class SourceCode {
  /** The source without comments, with each string literal replaced by `§` and its index. */
  readonly code: string;
  readonly variables = new Map<string, string>();
  readonly strings: string[] = [];

  constructor(text: string, language: Language) {
    const opener = openers[language];
    const isOneLine = language === 'python' || language === 'javascript';
    let code = '';
    let index = (opener.lastIndex = 0);
    for (let match = opener.exec(text); match; match = opener.exec(text)) {
      const [token, quote, comment] = match;
      if (!quote && !comment) continue;
      const closer = quote?.replace(/^.x\(/, ')').replace(/^.x\{/, '}') ?? '\n';
      const endsWithLine = isOneLine && (closer === '"' || closer === "'");
      let end = opener.lastIndex;
      while (end < text.length && !text.startsWith(closer, end)) {
        if (endsWithLine && text[end] === '\n') break;
        end += quote && text[end] === '\\' ? 2 : 1;
      }
      code += text.slice(index, match.index);
      if (quote) {
        const string = this.addString(text.slice(opener.lastIndex, end), /^r?f/.test(token));
        code += language !== 'javascript' && /[`)}]/.test(closer) ? ` system(${string})` : string;
      }
      index = opener.lastIndex = quote ? end + closer.length : end;
    }
    this.code = (code + text.slice(index)).replace(homeExpression, '~');
  }

  /** Parses the arguments of a call whose name ends at `start`. Parentheses are optional. */
  parseArguments(start: number): string[] {
    const text = this.code.slice(start, start + expressionLengthMax);
    const isBracketed = /^ ?\(/.test(text);
    const list: string[] = [];
    let argumentStart = isBracketed ? text.indexOf('(') + 1 : 0;
    let depth = 0;
    let index = argumentStart;
    for (; index < text.length; index += 1) {
      const character = text[index]!;
      if ('([{'.includes(character)) depth += 1;
      else if (')]}'.includes(character) && --depth < 0) break;
      else if (depth === 0 && !isBracketed && ';\n'.includes(character)) break;
      else if (depth === 0 && character === ',') {
        list.push(text.slice(argumentStart, index));
        argumentStart = index + 1;
      }
    }
    return [...list, text.slice(argumentStart, index)].filter((arg) => arg.trim() !== '');
  }

  /** Returns the receiver of the method at index `end`, such as `Path('a')` or `shutil`. */
  parseReceiver(end: number): string {
    const { code } = this;
    const dot = /(?:\.|::|->)$/.exec(code.slice(Math.max(0, end - 2), end));
    if (!dot) return '';
    const last = end - dot[0].length;
    let index = last;
    for (let depth = 0; index > 0 && last - index < expressionLengthMax; index -= 1) {
      const character = code[index - 1]!;
      if (character === ')') depth += 1;
      else if (character === '(' && depth > 0) depth -= 1;
      else if (depth === 0 && !/[\w.$~]/.test(character)) break;
    }
    return code.slice(index, last);
  }

  /** Evaluates `expression` to a string, with `UNKNOWN` for unknown parts. */
  evaluateText(expression: string): string {
    if (/mkd?temp|TemporaryDirectory|mktmpdir/.test(expression)) return '/tmp/scratch';
    let value = '';
    const plain = expression.replace(/\brequire\(§\d+\)|\.(?:iterdir|toString)\(\)/g, '');
    for (const [token] of plain.matchAll(/§\d+|[~,/]|\.(?:r?glob|joinpath)\b|\$?\w+/g)) {
      if (token.startsWith('§')) value += this.strings[Number(token.slice(1))] ?? UNKNOWN;
      else if (token === '~') value += token;
      else if (/^[,/.]/.test(token)) value += value === '' ? '' : '/';
      else if (/^(?:getcwd|cwd|pwd)$/.test(token)) value += '.';
      else if (/^(?:tmpdir|gettempdir)$/.test(token)) value += '/tmp';
      else value += this.variables.get(token) ?? (pathFunctions.has(token) ? '' : UNKNOWN);
    }
    return value.replace(/^\$HOME\b/, '~');
  }

  private addString(raw: string, isFormat: boolean): string {
    if (raw === 'HOME') return raw;
    const text = raw
      .replace(isFormat ? /\{[^{}]*\}/g : /[$#]\{[^{}]*\}/g, UNKNOWN)
      .replace(/\\(["'\\n])/g, (_, escaped: string) => (escaped === 'n' ? '\n' : escaped));
    return `§${this.strings.push(text) - 1}`;
  }
}
