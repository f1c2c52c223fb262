import { JevFailure } from './failure.js';
import type { RateLimiter } from './rate-limiter.js';
import { firstBusyPriority } from './priority.js';

const waitersPerSlotMax = 16;
const busyFractionMax = 0.75;

interface Waiter {
  priority: number;
  timer: NodeJS.Timeout;
  resolve: () => void;
  reject: (failure: JevFailure) => void;
}

/** Limits in-flight and queued requests. The lowest `priority` value runs first. */
export class PrioritySemaphore {
  inFlight = 0;
  private waiterCount = 0;
  private readonly waitersByPriority: (Set<Waiter> | undefined)[] = [];
  private wakeTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly inFlightMax: number,
    private readonly rateLimiter?: RateLimiter,
  ) {}

  async run<T>(priority: number, waitMs: number, task: () => Promise<T>): Promise<T> {
    if (this.waiterCount === 0 && this.hasCapacity(priority) && !this.rateLimiter?.waitMs)
      this.acquireSlot();
    else await this.waitForSlot(priority, waitMs);
    try {
      return await task();
    } finally {
      this.inFlight -= 1;
      this.dispatchWaiters();
    }
  }

  private hasCapacity(priority: number): boolean {
    return this.inFlight < this.inFlightMax * (priority < firstBusyPriority ? 1 : busyFractionMax);
  }

  private acquireSlot(): void {
    this.inFlight += 1;
    this.rateLimiter?.consume();
  }

  private waitForSlot(priority: number, waitMs: number): Promise<void> {
    return new Promise((resolve, reject) => {
      if (this.rateLimiter && this.rateLimiter.waitMs > waitMs) throw this.createRejection();
      if (this.waiterCount >= this.inFlightMax * waitersPerSlotMax) {
        const [last] = this.waitersByPriority.findLast((waiters) => waiters?.size)!;
        if (last!.priority <= priority) throw this.createRejection();
        this.rejectWaiter(last!);
      }
      const timer = setTimeout(() => this.rejectWaiter(waiter), Math.ceil(waitMs));
      const waiter: Waiter = { priority, timer, resolve, reject };
      (this.waitersByPriority[priority] ??= new Set()).add(waiter);
      this.waiterCount += 1;
      this.dispatchWaiters();
    });
  }

  private dispatchWaiters(): void {
    clearTimeout(this.wakeTimer);
    while (this.waiterCount > 0) {
      const [first] = this.waitersByPriority.find((waiters) => waiters?.size)!;
      if (!this.hasCapacity(first!.priority)) return;
      const waitMs = this.rateLimiter?.waitMs;
      if (waitMs) {
        this.wakeTimer = setTimeout(() => this.dispatchWaiters(), Math.ceil(waitMs)).unref();
        return;
      }
      this.removeWaiter(first!);
      this.acquireSlot();
      first!.resolve();
    }
  }

  private removeWaiter(waiter: Waiter): void {
    clearTimeout(waiter.timer);
    this.waitersByPriority[waiter.priority]!.delete(waiter);
    this.waiterCount -= 1;
  }

  private rejectWaiter(waiter: Waiter): void {
    this.removeWaiter(waiter);
    waiter.reject(this.createRejection());
  }

  private createRejection(): JevFailure {
    const isRateLimited =
      this.rateLimiter && (this.rateLimiter.waitMs > 0 || this.hasCapacity(firstBusyPriority));
    return new JevFailure(isRateLimited ? 'rate_limited' : 'overloaded');
  }
}
