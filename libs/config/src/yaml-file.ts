import {
  type Document,
  isMap,
  isNode,
  isPair,
  isScalar,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import type { z } from 'zod';
import { createRawNumber, isLossyNumber } from '#common/json';

const messagesByCode: Record<string, string> = {
  MULTIPLE_DOCS: 'a second document starts here; a file holds one',
  BAD_ALIAS: 'text that starts with * or & needs quotes',
};

/** Encoding and paste errors that YAML would accept as text or report on the wrong line. */
const textChecks: [RegExp, string][] = [
  [/\0/, 'the file is not UTF-8; save it as UTF-8'],
  [/^\ufeff?(?:```|~~~)/m, 'a Markdown code fence; remove it'],
  [/^ *(?:- +)?(?:-|[\w.]+:)?[\u00a0\u2007\u202f]/m, 'a non-breaking space; type a plain one'],
];

const jsonNumberPattern = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:e[+-]?\d+)?$/i;

function preserveNumbers(document: Document, dataKey: string): void {
  const isDataPair = (node: unknown): boolean =>
    isPair(node) && isScalar(node.key) && node.key.value === dataKey;
  visit(document, {
    Scalar(position, node, ancestors) {
      const { value, source = '' } = node;
      if (position === 'key' || typeof value !== 'number' || !jsonNumberPattern.test(source))
        return;
      if (isLossyNumber(source) && ancestors.some(isDataPair)) node.value = createRawNumber(source);
    },
  });
}

/** A user's YAML file. Every error is reported as `name:line: cause`. */
export class YamlFile {
  readonly value: unknown;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  constructor(
    readonly name: string,
    rawText: string,
    /** The key of free-form JSON data, whose numbers stay exact as in `parseJson`. */
    dataKey?: string,
  ) {
    const text = rawText.replace(/\r\n?/g, '\n');
    for (const [pattern, cause] of textChecks) {
      const index = text.search(pattern);
      if (index !== -1)
        throw new Error(`${name}:${text.slice(0, index).split('\n').length}: ${cause}`);
    }
    this.document = parseDocument(text, { lineCounter: this.lines, prettyErrors: false });
    const [error] = this.document.errors;
    if (error) {
      const cause = messagesByCode[error.code] ?? error.message;
      throw new Error(`${name}:${this.lines.linePos(error.pos[0]).line}: ${cause}`);
    }
    if (dataKey) preserveNumbers(this.document, dataKey);
    try {
      this.value = this.document.toJS();
      // Throws on an alias inside its own anchor.
      JSON.stringify(this.value);
    } catch (cause) {
      const { name: errorName, message } = cause as Error;
      const reason = errorName === 'TypeError' ? 'an alias refers to what holds it' : message;
      throw new Error(`${name}: ${reason}`, { cause });
    }
    if (this.value === null) throw new Error(`${name}: the file is empty`);
  }

  /** Validates `value`, and throws one line per issue. */
  validate<T extends z.ZodType>(schema: T, value: unknown = this.value): z.output<T> {
    const result = schema.safeParse(value);
    if (result.success) return result.data;
    const errors = result.error.issues.flatMap((issue) => {
      if (issue.code === 'unrecognized_keys') {
        return issue.keys.map((key) => this.formatError([...issue.path, key], 'no such setting'));
      }
      const { message } = issue.code === 'invalid_key' ? (issue.issues[0] ?? issue) : issue;
      return this.formatError(issue.path, message);
    });
    throw new Error(errors.join('\n'));
  }

  formatError(path: readonly PropertyKey[], cause: string): string {
    const pathPrefix = path.length > 0 ? `${path.join('.')}: ` : '';
    return `${this.name}:${this.findLine(path)}: ${pathPrefix}${cause}`;
  }

  /** The line of the key at `path` or, if it is missing, of its nearest ancestor. */
  private findLine(path: readonly PropertyKey[]): number {
    if (path.length === 0) return 1;
    const parent = this.document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === path.at(-1))?.key
      : this.document.getIn(path, true);
    return isNode(node) && node.range
      ? this.lines.linePos(node.range[0]).line
      : this.findLine(path.slice(0, -1));
  }
}
