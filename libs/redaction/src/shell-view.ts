import { getEnd, matchFrom, scanMatches, type Span } from './spans.js';

const boundaryOrQuoted = /\\[^]|"[^"\n]*"|'[^'\n]*'|([;|&\n])/g;
const quoting =
  /"(?:[^"\\\n]|\\.){0,4096}"|'[^'\n]*'|\\[^]|["'`]|(?<=^|(?<!\\)\s)#.*|(?<!<)<<-? ?(["']?)(\w{1,32})\1(?=[ \t>\w./~-]{0,256}\n)/g;
const fileWriter = /(?:^|[;&|\n] ?)(?:sudo )?(?:cat|tee)(?: -a)?[ >]{1,4}([\w./~$-]*) ?$/;
const patchHeader = /^\*\*\* (?:Add|Update) File: (.*)/gm;
const evaluator =
  /(?<![\w.-])(?:eval|source|xargs|printenv|watch|alias|trap|ssh|su|(?:ba|z|da|k)?sh)(?![\w.-])|\b(?:system|exec\w{0,8}|popen)\(/;
const fileCommand =
  /(?<![\w.-])(?:rm|rmdir|unlink|shred|truncate|mv|cp|tee|chmod|chown|kill)[ \t]/g;
const variable = /\$\{?!?(\w+)/g;

interface EmbeddedFile extends Span {
  path: string;
}

interface Quoting {
  /** Maps the index of each opening quote to that of its closing quote. */
  literalEnds: Map<number, number>;
  /** 1 for each character that a shell certainly reads as data. */
  dataMask: Uint8Array;
  files: EmbeddedFile[];
}

/** Returns the file that `cat` or `tee` writes from the here-document that `operator` opens. */
function findHereDocument(text: string, operator: RegExpExecArray): EmbeddedFile | undefined {
  const writer = fileWriter.exec(text.slice(Math.max(0, operator.index - 256), operator.index));
  if (!writer) return undefined;
  const start = text.indexOf('\n', operator.index) + 1;
  const terminator = matchFrom(new RegExp(`^\\t*${operator[2]}$`, 'gm'), text, start);
  const redirection = text.slice(getEnd(operator), start).replace(/[\s>]/g, '');
  return { start, end: terminator?.index ?? text.length, path: redirection || writer[1]! };
}

function findPatchedFiles(text: string): EmbeddedFile[] {
  const headers = [...text.matchAll(patchHeader)];
  return headers.map((header, index) => ({
    start: getEnd(header),
    end: headers[index + 1]?.index ?? text.length,
    path: header[1]!,
  }));
}

/** Returns the end index of the simple command that contains `offset`. */
export function findCommandEnd(text: string, offset: number): number {
  let match = matchFrom(boundaryOrQuoted, text, offset);
  while (match && !match[1]) match = matchFrom(boundaryOrQuoted, text, getEnd(match));
  return match?.index ?? text.length;
}

/** Shell syntax properties of `text`. Each is computed lazily, in one pass. */
export class ShellView {
  private quoting?: Quoting;
  private isEvaluating?: boolean;
  private variables?: Set<string>;
  private fileArguments?: Uint8Array;

  /** `isShell` is false for prose and for files other than scripts. */
  constructor(
    readonly text: string,
    readonly isShell: boolean,
  ) {}

  /** Whether the text can run a string as code. */
  hasEvaluator(): boolean {
    return (this.isEvaluating ??= evaluator.test(this.text));
  }

  /** Whether no character in the span is shell syntax. */
  isData({ start, end }: Span): boolean {
    return !this.isShell || !this.getQuoting().dataMask.subarray(start, end).includes(0);
  }

  /** Returns the index of the first command separator from `start`, or else `end`. */
  findOperator(start: number, end: number): number {
    for (let index = start; this.isShell && index < end; index += 1) {
      if (!';|&\n'.includes(this.text[index]!) || this.text[index - 1] === '\\') continue;
      if (this.getQuoting().dataMask[index] === 0) return index;
    }
    return end;
  }

  /** Returns the contents of the files that a patch or a here-document writes. */
  findEmbeddedFiles(): EmbeddedFile[] {
    if (this.text.startsWith('*** Begin Patch\n')) return findPatchedFiles(this.text);
    return this.text.includes('<<') && /cat ?>|tee |<<\S{1,36} >/.test(this.text)
      ? this.getQuoting().files
      : [];
  }

  /**
   * Returns the closing quote's index if the string at `quoteIndex` is certainly data. An apparent
   * string can be the gap between two: `echo "token="; reboot; echo ""`.
   */
  findLiteralEnd(quoteIndex: number): number | undefined {
    if (this.isShell && this.hasEvaluator()) return undefined;
    return this.getQuoting().literalEnds.get(quoteIndex);
  }

  isExpanded(name: string): boolean {
    if (!this.variables) {
      const names = (this.variables = new Set());
      scanMatches(variable, this.text, (match) => void names.add(match[1]!));
    }
    return this.variables.has(name);
  }

  /** In `rm -r password: src`, `src` is a path, not a password. */
  isFileArgument(index: number): boolean {
    if (!this.fileArguments) {
      const mask = (this.fileArguments = new Uint8Array(this.text.length));
      scanMatches(fileCommand, this.text, ({ index }) => {
        const end = findCommandEnd(this.text, index);
        mask.fill(1, index, end);
        return end;
      });
    }
    return this.fileArguments[index] === 1;
  }

  private getQuoting(): Quoting {
    if (this.quoting) return this.quoting;
    const { text, isShell } = this;
    const dataMask = new Uint8Array(isShell ? text.length : 0);
    const { literalEnds, files } = (this.quoting = {
      literalEnds: new Map<number, number>(),
      dataMask,
      files: [] as EmbeddedFile[],
    });
    scanMatches(quoting, text, (match) => {
      const [token, delimiterQuote, delimiter] = match;
      if (token.startsWith('\\')) return;
      if (token.startsWith('#')) return void dataMask.fill(1, match.index, getEnd(match));
      if (delimiter) {
        const file = findHereDocument(text, match);
        // Without quotes around its delimiter, a here-document is expanded.
        if (file && (delimiterQuote || !/[$`]/.test(text.slice(file.start, file.end)))) {
          files.push(file);
        }
        return file?.end;
      }
      // After an unclosed quote or a substitution, quoting needs a full parser.
      const isExpanding = token.startsWith('"');
      const nests = isExpanding && /`|\$\(|\$\{(?!\w+\})/.test(token);
      if (isShell && (token.length === 1 || nests || token.endsWith("\\'"))) return text.length;
      if (token.length === 1) return;
      literalEnds.set(match.index, getEnd(match) - 1);
      for (let index = 1; isShell && index < token.length - 1; index += 1) {
        if (!isExpanding || token[index] !== '$') dataMask[match.index + index] = 1;
      }
    });
    return this.quoting;
  }
}
