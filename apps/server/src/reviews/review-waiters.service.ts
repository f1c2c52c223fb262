import { setTimeout as sleep } from 'node:timers/promises';
import { type BeforeApplicationShutdown, Injectable } from '@nestjs/common';
import { ReviewQueueRepository } from './review-queue.repository.js';

const pollIntervalMs = 200;
const maxWaiters = 5_000;

interface Waiter {
  id: string;
  deadline: number;
  resolve: (hasChanged: boolean) => void;
}

/** One polling query serves all long-poll requests, whichever replica records the review. */
@Injectable()
export class ReviewWaitersService implements BeforeApplicationShutdown {
  private readonly waiters = new Set<Waiter>();
  private isPolling = false;
  private isStopping = false;

  constructor(private readonly queue: ReviewQueueRepository) {}

  /** Resolves to whether the case may have left the queue. */
  async waitForChange(id: string, timeoutMs: number): Promise<boolean> {
    if (this.isStopping || this.waiters.size >= maxWaiters) return false;
    return new Promise((resolve) => {
      this.waiters.add({ id, deadline: performance.now() + timeoutMs, resolve });
      if (!this.isPolling) void this.pollQueue();
    });
  }

  beforeApplicationShutdown(): void {
    this.isStopping = true;
    for (const waiter of this.waiters) this.releaseWaiter(waiter, false);
  }

  private async pollQueue(): Promise<void> {
    this.isPolling = true;
    while (this.waiters.size > 0) {
      const polled = [...this.waiters];
      // In an outage every waiter is released, and its own read reports the error.
      const waiting = await this.queue
        .filterWaiting(polled.map(({ id }) => id))
        .catch(() => new Set());
      for (const waiter of polled) {
        const hasLeft = !waiting.has(waiter.id);
        if (hasLeft || performance.now() >= waiter.deadline) this.releaseWaiter(waiter, hasLeft);
      }
      await sleep(pollIntervalMs);
    }
    this.isPolling = false;
  }

  private releaseWaiter(waiter: Waiter, hasChanged: boolean): void {
    this.waiters.delete(waiter);
    waiter.resolve(hasChanged);
  }
}
