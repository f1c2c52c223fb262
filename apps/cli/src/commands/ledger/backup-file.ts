// A backup is one line of JSON, then pg_dump's archive, then the SHA-256 of both.
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { type FileHandle, stat, writeFile } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';

const format = 'standing-backup';
const version = 1;
const digestBytes = 32;
const headerBytesMax = 65_536;

/** File contents by name, relative to the home directory. */
export type HomeFiles = Record<string, string | undefined>;
type Header = { version: number; files: HomeFiles };
type Backup = { files: HomeFiles; dump: () => Readable };

export function writeBackup(file: FileHandle, files: HomeFiles, dump: Readable): Promise<void> {
  async function* generateChunks(): AsyncGenerator<Buffer> {
    const header = Buffer.from(`${JSON.stringify({ format, version, files })}\n`);
    const digest = createHash('sha256').update(header);
    yield header;
    for await (const chunk of dump as AsyncIterable<Buffer>) {
      digest.update(chunk);
      yield chunk;
    }
    yield digest.digest();
  }
  return writeFile(file, generateChunks());
}

/** Verifies the SHA-256 of the whole file before returning any of its contents. */
export async function readBackup(path: string): Promise<Backup> {
  const readRange = (start: number, end: number): Readable =>
    createReadStream(path, { start, end: end - 1 });
  const { size } = await stat(path);
  const head = await buffer(readRange(0, headerBytesMax));
  if (!head.toString().startsWith(`{"format":"${format}",`)) {
    throw new Error(`${path} is not a Standing backup. Nothing was changed.`);
  }
  const dumpEnd = Math.max(1, size - digestBytes);
  const digest = createHash('sha256');
  for await (const chunk of readRange(0, dumpEnd)) digest.update(chunk as Buffer);
  if (!digest.digest().equals(await buffer(readRange(dumpEnd, size)))) {
    throw new Error(`${path} is damaged or cut off. Nothing was changed.`);
  }
  const dumpStart = head.indexOf('\n') + 1;
  const header = JSON.parse(head.toString('utf8', 0, dumpStart)) as Header;
  if (header.version !== version) {
    throw new Error(`${path} has format version ${header.version}. Upgrade Standing to read it.`);
  }
  return { files: header.files, dump: () => readRange(dumpStart, dumpEnd) };
}
