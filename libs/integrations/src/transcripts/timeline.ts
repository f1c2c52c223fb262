import { hash } from 'node:crypto';
import type { TranscriptEvent } from './events.js';
import { readTranscriptEvents, type Transcript } from './files.js';

/** Emitted after the last event of `session` in all files. */
export interface SessionEnd {
  eventType: 'end';
  session: string;
}

interface Reader {
  fileIndex: number;
  events: AsyncGenerator<TranscriptEvent>;
  sessions: Set<string>;
  /** Timestamp of `next`. */
  atMs: number;
  next?: TranscriptEvent;
}

/** A 52-bit hash: one is stored per call, and a number uses less memory than a string. */
const computeFingerprint = (identity: string): number =>
  parseInt(hash('sha1', identity).slice(0, 13), 16);

/**
 * Merges events by timestamp and deduplicates calls. Files are opened lazily and streamed, so
 * memory depends on the number of overlapping sessions, not on file size.
 */
export async function* mergeTranscripts(
  transcripts: readonly Transcript[],
  onDamaged: (path: string, lineNumber: number) => void = () => {},
): AsyncGenerator<TranscriptEvent | SessionEnd> {
  const openFileCounts = new Map<string, number>();
  const updateFileCount = (session: string, delta: number): number =>
    openFileCounts.set(session, (openFileCounts.get(session) ?? 0) + delta).get(session)!;
  // Sorted by descending `atMs`, so that pop() returns the earliest.
  const readers = transcripts
    .map((file, fileIndex): Reader => {
      updateFileCount(file.session, 1);
      const events = readTranscriptEvents(file, (line) => onDamaged(file.path, line));
      return { fileIndex, events, sessions: new Set([file.session]), atMs: file.startMs };
    })
    .reverse();
  const seenFingerprints = new Set<number>();
  const isNew = (identity: string): boolean =>
    seenFingerprints.size < seenFingerprints.add(computeFingerprint(identity)).size;

  for (let reader = readers.pop(); reader; reader = readers.pop()) {
    const { next: event, fileIndex, sessions } = reader;
    if (event && (event.eventType !== 'call' || isNew(event.identity))) yield event;
    const step = await reader.events.next();
    if (step.done) {
      for (const session of sessions)
        if (updateFileCount(session, -1) === 0) yield { eventType: 'end', session };
      continue;
    }
    const { session, atMs } = step.value;
    if (sessions.size < sessions.add(session).size) updateFileCount(session, 1);
    const laterIndex = readers.findLastIndex(
      (other) => (other.atMs - atMs || other.fileIndex - fileIndex) > 0,
    );
    readers.splice(laterIndex + 1, 0, { ...reader, atMs, next: step.value });
  }
}
