import type { Signing, Verification } from '#contract';
import { type ArchiveOptions, type ArchiveResult, LedgerUnavailableError } from '#ledger';
import { runInWorker } from '../platform/worker-pool.js';

interface Results {
  sign: Signing;
  verify: Verification;
  archive: ArchiveResult | 'busy';
}

export interface AuditTask<Task extends keyof Results = keyof Results> {
  task: Task;
  databaseUrl: string;
  home: string;
  signingKey: string | undefined;
  formerKeys: string[];
  archive?: ArchiveOptions;
}

/** A worker thread keeps the event loop free for decisions, and frees its memory on exit. */
export async function runAuditTask<Task extends keyof Results>(
  job: AuditTask<Task>,
  signal?: AbortSignal,
): Promise<Results[Task]> {
  try {
    return await runInWorker(new URL('./audit.worker.js', import.meta.url), job, {
      signal,
      // With a heap limit, V8 keeps the heap close to the live size.
      resourceLimits: { maxOldGenerationSizeMb: 256, maxYoungGenerationSizeMb: 24 },
    });
  } catch (cause) {
    const failed =
      job.task === 'archive'
        ? 'Archiving stopped, and lost nothing'
        : 'The ledger could not be read';
    const message = `${failed} (${(cause as Error).message}).`;
    throw new LedgerUnavailableError(message, { cause });
  }
}
