import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { parseJson } from '#common/json';
import { turn, type Turn } from '#contract';
import { readClaudeTurns, readJsonLines } from '#integrations/transcripts';

/** Reads a JSON array of turns or a Claude Code transcript. `file` is `-` for stdin. */
export async function readConversation(file: string): Promise<Turn[]> {
  const stream = (file === '-' ? process.stdin : createReadStream(file)).setEncoding('utf8');
  const rest = stream[Symbol.asyncIterator]() as AsyncIterableIterator<string>;
  let head = '';
  while (head.trim() === '') {
    const next = await rest.next();
    if (next.done) throw new Error(`${file}: the file is empty`);
    head += next.value;
  }
  if (head.includes('\0')) throw new Error(`${file}: expected UTF-8 text, not UTF-16 or binary`);
  const chunks = (async function* (): AsyncGenerator<string> {
    yield head;
    yield* rest;
  })();
  return head.trimStart().startsWith('[')
    ? parseTurnArray(file, await text(chunks))
    : readTranscriptTurns(file, chunks);
}

function parseTurnArray(file: string, json: string): Turn[] {
  let items: unknown[];
  try {
    items = parseJson(json.trim()) as unknown[];
  } catch (cause) {
    throw new Error(`${file}: not valid JSON: ${(cause as Error).message}`, { cause });
  }
  const index = items.findIndex((item) => !turn.safeParse(item).success);
  if (index >= 0) throw new Error(`${file}: turn ${index}: expected an object with a "role"`);
  return items as Turn[];
}

async function readTranscriptTurns(file: string, chunks: AsyncIterable<string>): Promise<Turn[]> {
  const warnTruncatedLine = (line: number): void =>
    console.error(`${file}:${line}: the last line is cut off, and was left out.`);
  const entries = readJsonLines(chunks, { name: file, onCutOff: warnTruncatedLine });
  const turns = await Array.fromAsync(readClaudeTurns(entries));
  if (turns.length > 0) return turns;
  throw new Error(`${file}: expected a JSON array of turns, or a Claude Code transcript`);
}
