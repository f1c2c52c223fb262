import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTempDirectory } from '../../../support/processes.js';

export const toTimestamp = (minute) => new Date(Date.UTC(2026, 0, 5, 9, minute)).toISOString();

const createEntry = (type, sessionId, minute, content, fields) => ({
  type,
  sessionId,
  uuid: randomUUID(),
  cwd: '/home/dev/shop',
  timestamp: toTimestamp(minute),
  message: { role: type, content },
  ...fields,
});

export const createPromptEntry = (session, minute, text, fields) =>
  createEntry('user', session, minute, text, fields);

export const createCallEntry = (session, minute, command, fields) =>
  createEntry(
    'assistant',
    session,
    minute,
    [{ type: 'tool_use', id: 't', name: 'Bash', input: { command } }],
    fields,
  );

export const toJsonLines = (entries) => entries.map((item) => `${JSON.stringify(item)}\n`).join('');

/** Creates a temporary directory with one file per key, from text or from an array of entries. */
export function createTranscriptDirectory(files) {
  const directory = createTempDirectory();
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(directory, name), Array.isArray(content) ? toJsonLines(content) : content);
  }
  return directory;
}
