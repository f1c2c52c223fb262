import type { AnalysisContext } from '../analysis-context.js';
import { propagateTaint } from '../text.js';

const controlCharacters: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };

const decodeEscapes = (text: string): string =>
  text.replace(
    /\\(?:x([\da-f]{1,2})|u([\da-f]{4})|0?([0-7]{1,3})|([ntr\\]))/gi,
    (match, byte?: string, unit?: string, octal?: string, letter?: string) =>
      letter === undefined
        ? String.fromCharCode(parseInt(byte ?? unit ?? octal!, octal ? 8 : 16))
        : (controlCharacters[letter] ?? match),
  );

/** Escapes are always decoded, because some shells decode them without `-e`. */
export function computeEchoOutput(args: string[]): string {
  const start = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const [options, words] = start === -1 ? [args, []] : [args.slice(0, start), args.slice(start)];
  const newline = options.some((option) => option.includes('n')) ? '' : '\n';
  return decodeEscapes(words.join(' ')) + newline;
}

/** As in `printf`, `format` is reused until all `values` are consumed. */
export function computePrintfOutput(
  format: string,
  values: string[],
  analysis: AnalysisContext,
): string {
  const template = decodeEscapes(format);
  let text = '';
  let valueIndex = 0;
  do {
    analysis.consumeBudget(template.length);
    text += template.replace(/%[-+ #\d.*]{0,12}[a-zA-Z%]/g, (conversion) => {
      if (conversion === '%%') return '%';
      const value = values[valueIndex++] ?? '';
      if (conversion === '%b') return decodeEscapes(value);
      return conversion === '%s' ? value : propagateTaint(value);
    });
  } while (valueIndex > 0 && valueIndex < values.length);
  return text;
}
