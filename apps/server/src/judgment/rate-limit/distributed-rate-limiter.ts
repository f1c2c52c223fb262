import { setTimeout } from 'node:timers/promises';
import { RateLimiter } from '#jev';
import { createDedicatedPool } from '../../platform/database/connection.js';
import { createThrottledWarning, type Warn } from '../../platform/log.js';
import type { Runtime } from '../../platform/runtime.js';
import { RateLimitRepository } from './rate-limit.repository.js';

const syncIntervalMs = 250;
const staleAfterMs = 1_000;
const maxSyncWaitMs = 100;

/** A rate limiter synchronized between replicas. If the store is down, each follows its own 429s. */
export class DistributedRateLimiter extends RateLimiter {
  private readonly store: RateLimitRepository;
  private readonly warn: Warn;
  private syncedAtMs = -Infinity;
  private pendingSync: Promise<void> | undefined;
  private syncBarrier: Promise<void> | undefined;
  /** Only back-off from Jev is published: one relayed between replicas would grow on each sync. */
  private readonly localLimiter = new RateLimiter();

  constructor(runtime: Runtime) {
    super(runtime.settings.jevRequestsPerMinute);
    this.warn = createThrottledWarning(runtime.log, "cannot share Jev's limit with other replicas");
    this.store = new RateLimitRepository(createDedicatedPool(runtime));
  }

  override recordRateLimitResponse(pauseMs: number): void {
    super.recordRateLimitResponse(pauseMs);
    const publishedRemainingMs = Math.max(0, this.localLimiter.remainingPauseMs);
    this.localLimiter.recordRateLimitResponse(pauseMs);
    // Concurrent requests report the same back-off, so only a longer one is published.
    if (this.localLimiter.remainingPauseMs > publishedRemainingMs + syncIntervalMs / 5)
      void this.syncWithStore();
  }

  /**
   * Call before each Jev request. Syncs every `syncIntervalMs`. If the last sync is older than
   * `staleAfterMs`, the promise waits up to `maxSyncWaitMs` for the new one.
   */
  syncIfStale(): Promise<void> | undefined {
    const ageMs = performance.now() - this.syncedAtMs;
    if (ageMs >= syncIntervalMs && !this.pendingSync) {
      this.syncedAtMs = performance.now();
      this.pendingSync = this.syncWithStore().finally(() => (this.pendingSync = undefined));
      if (ageMs >= staleAfterMs) {
        this.syncBarrier = Promise.race([this.pendingSync, setTimeout(maxSyncWaitMs)]);
      }
    }
    return this.syncBarrier;
  }

  async onApplicationShutdown(): Promise<void> {
    await this.store.close();
  }

  private async syncWithStore(): Promise<void> {
    try {
      const { remainingPauseMs } = this.localLimiter;
      const [others, remainingMs] = await this.store.publishHeartbeat(remainingPauseMs);
      this.replicaCount = others + 1;
      this.pause(remainingMs);
    } catch (error) {
      this.warn(error);
    }
  }
}
