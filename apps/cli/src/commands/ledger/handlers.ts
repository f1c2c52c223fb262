import { open, writeFile } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { pipeline } from 'node:stream/promises';
import { constants, createGunzip } from 'node:zlib';
import { escapeInvisible } from '#common/text';
import type { EventView, ExportQuery, LedgerQuery, Page, Verification } from '#contract';
import { type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import {
  formatEventPage,
  formatIntegrityErrors,
  formatSigning,
  formatVerification,
} from './format.js';
import { writeNewFile } from './new-file.js';

type VerifyOptions = OutputOptions & { file?: string; publicKey?: string };
type EraseOptions = OutputOptions & { reason?: string };
type ArchiveOptions = OutputOptions & { before: string; dryRun?: boolean };
type ExportOptions = OutputOptions & Partial<ExportQuery>;
type ListOptions = OutputOptions & Partial<LedgerQuery> & { agent?: string };

export async function verifyLedger(options: VerifyOptions): Promise<void> {
  const { file, publicKey } = options;
  if (publicKey !== undefined && file === undefined) throw new Error('--public-key needs --file.');
  const verifyStoredLedger = withService(({ ledger }) => ledger.verify());
  const result = await (file === undefined ? verifyStoredLedger() : verifyFile(file, publicKey));
  printResult(options, result, () => formatVerification(result, publicKey));
  if (!result.whole) process.exitCode = 1;
}

async function verifyFile(path: string, publicKey: string | undefined): Promise<Verification> {
  const { signingKeyPattern, verifyExport } = await import('#ledger');
  if (publicKey !== undefined && !signingKeyPattern.test(publicKey)) {
    throw new Error('--public-key: expected the 64 hex digits from "standing audit checkpoint".');
  }
  const bytes = (await open(path)).createReadStream();
  // Z_SYNC_FLUSH decodes a truncated file, so that result reports the missing signature.
  const input = /\.gz$/i.test(path)
    ? bytes.compose(createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }))
    : bytes;
  return verifyExport(createInterface({ input, crlfDelay: Infinity }), publicKey?.toLowerCase());
}

export const signCheckpoint = withService(async ({ ledger }, options: OutputOptions) => {
  const signing = await ledger.checkpoint();
  printResult(options, signing, formatSigning);
  if (signing.faults.length > 0) process.exitCode = 1;
});

export const eraseEventText = withService(async ({ ledger }, id: string, options: EraseOptions) => {
  const erasure = await ledger.erase({ event_id: id, reason: options.reason });
  const text =
    `Erased the text of ${erasure.event_id}, and recorded that as ${erasure.id}.\n` +
    "Backups, exports and PostgreSQL's own files may still hold it. If it was a secret, rotate it.";
  printResult(options, erasure, () => text);
});

export const archiveEvents = withService(async ({ ledger }, options: ArchiveOptions) => {
  const result = await ledger.archive({ before: options.before, dry_run: options.dryRun });
  printResult(options, result, ({ faults, events, chains, files, rows_removed }) => {
    if (faults.length > 0)
      return `Nothing was archived: the ledger is not whole.\n\n${formatIntegrityErrors(result)}`;
    const moved = `${events} events of ${chains} chains to ${escapeInvisible(result.folder)}`;
    if (result.dry_run) return `Would archive ${moved}.`;
    return `Archived ${moved}.\nFiles written: ${files}. Rows removed: ${rows_removed}.`;
  });
  if (result.faults.length > 0) process.exitCode = 1;
});

export const exportLedger = withService(
  async ({ ledger }, path: string | undefined, options: ExportOptions) => {
    const format = options.format ?? (/\.csv$/i.test(path ?? '') ? 'csv' : 'jsonl');
    if (path === undefined) return pipeline(await ledger.export({ format }), process.stdout);
    await writeNewFile(path, async (file) => writeFile(file, await ledger.export({ format })));
    printResult(options, { file: path, format }, () => `Wrote ${escapeInvisible(path)}.`);
  },
);

export const listEvents = withService(async ({ ledger }, options: ListOptions) => {
  const { json, agent: agent_id, limit = 50, ...filters } = options;
  const result: Page<EventView> = { items: [], next: filters.cursor ?? null };
  do {
    const pagination = { cursor: result.next ?? undefined, limit: limit - result.items.length };
    const page = await ledger.events({ ...filters, agent_id, ...pagination });
    result.items.push(...page.items);
    result.next = page.next;
  } while (result.next !== null && result.items.length < limit);
  printResult({ json }, result, formatEventPage);
});
