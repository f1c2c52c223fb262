import type { LedgerWrite, WriteResult } from '#engine';
import { LedgerUnavailableError, QueueLimiter } from './queue-limiter.js';

const queueLimits = {
  /** Enough to amortize the fixed cost of a commit. */
  batchWritesMin: 24,
  batchWritesMax: 512,
  batchCharactersMax: 16_000_000,
  timeoutMs: 5_000,
} as const;

export interface QueuedWrite {
  write: LedgerWrite;
  deadline: number;
  failureCount: number;
  /** A commit found that its root had already used an idempotency key in the batch. */
  mayBeRetry: boolean;
  resolve: (result: WriteResult) => void;
  reject: (error: unknown) => void;
}

/**
 * Passes queued writes to `commit`, one batch at a time. A batch takes about half of the writes, so
 * that this process serves one half while PostgreSQL stores the other.
 */
export class WriteQueue {
  private queue: QueuedWrite[] = [];
  private readonly queueLimiter = new QueueLimiter();
  private draining: Promise<void> | undefined;

  /** `commit` returns the writes to retry. */
  constructor(private readonly commit: (batch: QueuedWrite[]) => Promise<QueuedWrite[]>) {}

  async add(write: LedgerWrite): Promise<WriteResult> {
    const release = this.queueLimiter.acquire(write.root, write.characterCount ?? 0);
    try {
      return await new Promise((resolve, reject) => {
        const deadline = performance.now() + queueLimits.timeoutMs;
        this.queue.push({ write, deadline, failureCount: 0, mayBeRetry: false, resolve, reject });
        this.draining ??= this.drain();
      });
    } finally {
      release();
    }
  }

  async waitUntilDrained(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    // Lets writes from the same tick join the first batch.
    await new Promise((resolve) => process.nextTick(resolve));
    let batch: QueuedWrite[] = [];
    do {
      batch = this.takeBatch((batch.length + this.queue.length) / 2);
      const toRetry = await this.commit(batch);
      if (toRetry.length > 0) this.queue = [...toRetry, ...this.queue];
    } while (this.queue.length > 0);
    this.draining = undefined;
  }

  private takeBatch(targetSize: number): QueuedWrite[] {
    const now = performance.now();
    const { batchWritesMin, batchWritesMax, timeoutMs } = queueLimits;
    const writesMax = Math.min(Math.max(batchWritesMin, targetSize), batchWritesMax);
    const batch: QueuedWrite[] = [];
    let takenCount = 0;
    let characters = 0;
    for (const queued of this.queue) {
      if (batch.length >= writesMax || characters > queueLimits.batchCharactersMax) break;
      takenCount += 1;
      if (now > queued.deadline) {
        queued.reject(new LedgerUnavailableError(`Ledger write timed out after ${timeoutMs} ms.`));
      } else {
        batch.push(queued);
        characters += queued.write.characterCount ?? 0;
      }
    }
    this.queue.splice(0, takenCount);
    return batch;
  }
}
