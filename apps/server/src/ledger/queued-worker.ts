import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import { getRootAgentId } from '#kernel';
import { QueueLimiter } from '#ledger';
import { createWorkerPool } from '../platform/worker-pool.js';

/** One worker thread that prepares large input for the ledger, with the write queue's limits. */
export class QueuedWorker<Task, Result> {
  private readonly pool: Piscina<Task, Result>;
  /** Tasks in Piscina's own queue would stall if the thread died. */
  private readonly limit = pLimit(1);

  constructor(
    url: URL,
    private readonly queueLimiter = new QueueLimiter(),
  ) {
    this.pool = createWorkerPool(url);
  }

  /** `createTask` runs when the thread is free, so that the queue holds no copy of the input. */
  runTask(agentId: string, characterCount: number, createTask: () => Task): Promise<Result> {
    const release = this.queueLimiter.acquire(getRootAgentId(agentId), characterCount);
    return this.limit(() => this.pool.run(createTask())).finally(release);
  }
}
