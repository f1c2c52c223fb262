// The JSON Lines export: a header, the entries, and a signature of all preceding lines.
import { createHash } from 'node:crypto';
import type { Verification } from '#contract';
import { LedgerVerifier } from './ledger-verifier.js';
import type { Checkpoint, LedgerHeader, SigningKey } from './checkpoint.js';
import { formatVersion, readHeader, signingKeyPattern, verifySignature } from './checkpoint.js';
import { type LedgerEntry, readEntries } from './entries.js';
import type { Snapshot } from '../read/reader.js';
import type { CheckpointStore } from './checkpoint-store.js';

const format = 'standing-ledger';

type HeaderLine = LedgerHeader & { format: string; version: number };

const serializeForSigning = (digest: string): string =>
  JSON.stringify(['standing-export', formatVersion, digest]);
const toJsonLine = (value: object): string => `${JSON.stringify(value)}\n`;

export async function* generateExportLines(
  snapshot: Snapshot,
  store: CheckpointStore,
  savedCheckpoint: Checkpoint | null,
): AsyncGenerator<string> {
  const header = await readHeader(snapshot, store, savedCheckpoint);
  yield* generateSignedLines(header, readEntries(snapshot, store.key.publicKey), store.key);
}

export async function* generateSignedLines(
  header: LedgerHeader,
  batches: AsyncIterable<LedgerEntry[]> | LedgerEntry[][],
  key: SigningKey,
): AsyncGenerator<string> {
  const digest = createHash('sha256');
  const trackDigest = (text: string): string => (digest.update(text), text);
  yield trackDigest(toJsonLine({ format, version: formatVersion, ...header } satisfies HeaderLine));
  for await (const entries of batches) yield trackDigest(entries.map(toJsonLine).join(''));
  yield toJsonLine({ signature: key.sign(serializeForSigning(digest.digest('hex'))) });
}

/** Without `publicKey`, the file is verified against the key in its own header. */
export async function verifyExport(
  lines: AsyncIterable<string>,
  publicKey: string | undefined,
): Promise<Verification & Pick<LedgerHeader, 'public_key' | 'archive'>> {
  const digest = createHash('sha256');
  let verifier: LedgerVerifier | undefined;
  let signature: unknown;
  let fault: string | undefined;
  let lineNumber = 0;
  for await (const rawLine of lines) {
    lineNumber += 1;
    // Trimming also drops a byte order mark.
    const line = rawLine.trim();
    if (line === '') continue;
    if (!verifier) verifier = new LedgerVerifier(parseHeader(line));
    else if (signature !== undefined) {
      fault ??= `line ${lineNumber} comes after the file's signature`;
    } else {
      try {
        const entry = JSON.parse(line) as LedgerEntry | { signature: unknown };
        if ('signature' in entry) signature = entry.signature;
        else verifier.add(entry);
      } catch {
        fault ??= `line ${lineNumber} cannot be read`;
      }
    }
    if (signature === undefined) digest.update(`${line}\n`);
  }
  if (!verifier) throw new Error('The file is empty.');

  const { public_key, archive } = verifier.header;
  if (signature === undefined) fault = 'the file is cut off: its signature is missing';
  else if (!verifySignature(serializeForSigning(digest.digest('hex')), signature, public_key)) {
    fault ??= 'the file does not match its signature';
  }
  if (publicKey && publicKey !== public_key) fault = 'the file was signed with another key';
  verifier.errors.addGeneral(fault);
  return { ...verifier.end(), public_key, archive };
}

function parseHeader(line: string): HeaderLine {
  const invalidFormatMessage = 'The file is not a JSON Lines export of a Standing ledger.';
  let header: HeaderLine | null;
  try {
    header = JSON.parse(line) as HeaderLine | null;
  } catch (cause) {
    throw new Error(invalidFormatMessage, { cause });
  }
  if (header?.format !== format) throw new Error(invalidFormatMessage);
  const { version } = header;
  if (version !== formatVersion) {
    throw new Error(`The export has format version ${version}. Upgrade Standing to read it.`);
  }
  if (!signingKeyPattern.test(header.public_key)) throw new Error(invalidFormatMessage);
  const { kept = null, copy = null, newest = null, former_keys = [] } = header;
  return { ...header, kept, copy, newest, former_keys };
}
