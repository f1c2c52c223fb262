import { createReadStream, readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ClaudeTranscript } from './claude-events.js';
import { CodexRollout, parseCodexHeader } from './codex-events.js';
import type { TranscriptEvent } from './events.js';
import { readJsonLines } from './lines.js';

interface FileSnapshot {
  path: string;
  /** Size at discovery. The file may still grow, and every pass must read the same bytes. */
  bytes: number;
  createdAtMs: number;
}

export interface Transcript extends FileSnapshot {
  session: string;
  startMs: number;
}

export interface TranscriptSearchResult {
  transcripts: Transcript[];
  /** JSON Lines files that hold no prompt or call, or are compressed. */
  skipped: { file: string; cause: string }[];
  /** Other input paths that contain no transcript. */
  others: string[];
}

const jsonLinesPattern = /\.(?:jsonl|ndjson)(?:\.(?:zst|gz))?$/i;

/** Yields prompts, calls and results in file order, with non-decreasing `atMs`. */
export async function* readTranscriptEvents(
  { path, bytes }: FileSnapshot,
  onDamaged: (lineNumber: number) => void,
): AsyncGenerator<TranscriptEvent> {
  if (bytes === 0) return;
  const chunks = createReadStream(path, { encoding: 'utf8', end: bytes - 1 });
  const claude = new ClaudeTranscript();
  let rollout: CodexRollout | undefined;
  let atMs = 0;
  for await (const entry of readJsonLines(chunks, { name: path, onDamaged })) {
    const header = rollout ? undefined : parseCodexHeader(entry);
    if (header) rollout = new CodexRollout(header);
    const events = (rollout ?? claude).parseEvents(entry);
    // Ignore other entries' timestamps: a fork's file starts with entries newer than its history.
    if (header || events.length > 0)
      atMs = Math.max(atMs, Date.parse(String(entry.timestamp)) || 0);
    for (const event of events) yield { ...event, client: rollout ? 'codex' : 'claude', atMs };
  }
}

/** Returns the transcript, or the reason that `path` is not one. */
async function probeTranscript(path: string): Promise<Transcript | string> {
  const { size, birthtimeMs } = statSync(path);
  const file = { path, bytes: size, createdAtMs: birthtimeMs };
  let invalidLine: number | undefined;
  const events = readTranscriptEvents(file, (line) => (invalidLine ??= line));
  for await (const { session, atMs } of events) return { ...file, session, startMs: atMs };
  return invalidLine ? `line ${invalidLine} is not a JSON object` : 'found no prompt or call';
}

function* walkJsonLinesFiles(directory: string): Generator<string> {
  for (const entry of readdirSync(directory, { withFileTypes: true })) {
    const path = join(directory, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') continue;
    if (entry.isDirectory()) yield* walkJsonLinesFiles(path);
    else if (jsonLinesPattern.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile())
      yield path;
  }
}

/** Detects transcripts by content, in the given files and in JSON Lines files under directories. */
export async function findTranscripts(paths: readonly string[]): Promise<TranscriptSearchResult> {
  const byRealPath = new Map<string, Transcript>();
  const skipped: TranscriptSearchResult['skipped'] = [];
  const others: string[] = [];
  for (const inputPath of paths) {
    const stats = statSync(inputPath, { throwIfNoEntry: false });
    if (!stats) throw new Error(`${inputPath}: no such file or folder`);
    let hasTranscript = false;
    for (const path of stats.isDirectory() ? walkJsonLinesFiles(inputPath) : [inputPath]) {
      const transcript = await probeTranscript(path);
      const isTranscript = typeof transcript !== 'string';
      if (isTranscript) byRealPath.set(realpathSync(path), transcript);
      else if (jsonLinesPattern.test(path)) skipped.push({ file: path, cause: transcript });
      hasTranscript ||= isTranscript;
    }
    if (!hasTranscript && skipped.at(-1)?.file !== inputPath) others.push(inputPath);
  }
  // With equal `startMs`, the newer file is the fork.
  const transcripts = [...byRealPath.values()].sort(
    (a, b) => a.startMs - b.startMs || a.createdAtMs - b.createdAtMs || (a.path < b.path ? -1 : 1),
  );
  return { transcripts, skipped, others };
}
