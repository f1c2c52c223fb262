import { tryParseJson } from '#integrations/hooks';

/** One line of an agent client's transcript. */
export type JsonLine = Record<string, unknown>;

export interface ReadOptions {
  /** File name for error messages. */
  name: string;
  /** Called if the last line is truncated. */
  onCutOff?: (lineNumber: number) => void;
  /** If set, is called for each invalid line, which is then skipped. */
  onDamaged?: (lineNumber: number) => void;
}

/** Without `onDamaged`, throws on any invalid line except a truncated last one. */
export async function* readJsonLines(
  chunks: AsyncIterable<string>,
  { name, onCutOff, onDamaged }: ReadOptions,
): AsyncGenerator<JsonLine> {
  let lineNumber = 0;
  let invalidLineNumber: number | undefined;
  let isEmpty = true;
  const createLineError = (at: number): Error =>
    new Error(`${name}:${at}: expected one JSON object a line`);
  for await (const line of splitLines(chunks)) {
    lineNumber += 1;
    // trim() also removes a byte order mark.
    const text = line.trim();
    if (text === '') continue;
    const isObject = text.startsWith('{');
    if (invalidLineNumber !== undefined || !(isObject || onDamaged))
      throw createLineError(invalidLineNumber ?? lineNumber);
    const entry = isObject ? tryParseJson(text) : undefined;
    if (entry) yield entry;
    else if (onDamaged) onDamaged(lineNumber);
    else if (isEmpty) throw createLineError(lineNumber);
    else invalidLineNumber = lineNumber;
    isEmpty = false;
  }
  if (invalidLineNumber !== undefined) onCutOff?.(invalidLineNumber);
}

/** `readline` also splits at U+2028, which JSON does not escape. */
async function* splitLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = '';
  for await (const chunk of chunks) {
    const lines = chunk.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    yield* lines;
  }
  yield rest;
}
