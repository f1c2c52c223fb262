import { setTimeout as sleep } from 'node:timers/promises';
import { HttpException, Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import type { NoticePage, NoticesQuery } from '#contract';
import type { Caller } from '../auth/caller.js';
import { JobsService } from '../jobs/jobs.service.js';
import { createThrottledWarning, type Warn } from '../platform/log.js';
import { Runtime } from '../platform/runtime.js';
import { type FeedPosition, isAfter, parseCursor } from './feed-position.js';
import { NotificationsRepository } from './notifications.repository.js';

const pollIntervalMs = 200;
const maxWaiters = 1_000;
const hourMs = 3_600_000;
const retentionMs = 7 * 24 * hourMs;

interface Waiter {
  after: FeedPosition;
  end: (hasNewItems: boolean) => void;
}

/** The long-polling feed. One polling query serves all waiting requests. */
@Injectable()
export class NotificationsService implements OnModuleInit, OnModuleDestroy {
  isStopping = false;
  private isPolling = false;
  private readonly waiters = new Set<Waiter>();
  private readonly warn: Warn;

  constructor(
    { log }: Runtime,
    private readonly repository: NotificationsRepository,
    private readonly jobs: JobsService,
  ) {
    this.warn = createThrottledWarning(log, 'notices cannot be read');
  }

  async onModuleInit(): Promise<void> {
    await this.repository.resetFutureTransactionIds();
    this.jobs.schedulePeriodic('prune-notices', hourMs, () =>
      this.repository.deleteBefore(Date.now() - retentionMs),
    );
  }

  onModuleDestroy(): void {
    this.isStopping = true;
    for (const { end } of this.waiters) end(false);
  }

  async listNotifications(
    { scopes }: Caller,
    query: NoticesQuery,
    signal: AbortSignal,
  ): Promise<NoticePage> {
    const deadline = performance.now() + query.wait_seconds * 1_000;
    let after = query.cursor === undefined ? undefined : parseCursor(query.cursor);
    for (;;) {
      const page = await this.repository.listAfter(after, query.limit, scopes);
      after = parseCursor(page.next);
      const waitMs = deadline - performance.now();
      if (page.items.length > 0 || !(await this.waitForItems(after, waitMs, signal))) return page;
    }
  }

  private async waitForItems(
    after: FeedPosition,
    waitMs: number,
    signal: AbortSignal,
  ): Promise<boolean> {
    if (waitMs <= 0 || signal.aborted || this.isStopping) return false;
    if (this.waiters.size >= maxWaiters) {
      throw new HttpException(`The limit of ${maxWaiters} waiting requests is reached.`, 429);
    }
    return new Promise((resolve) => {
      const cancelWait = (): void => endWait(false);
      const timer = setTimeout(cancelWait, waitMs);
      const endWait = (hasNewItems: boolean): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', cancelWait);
        this.waiters.delete(waiter);
        resolve(hasNewItems);
      };
      const waiter = { after, end: endWait };
      signal.addEventListener('abort', cancelWait);
      this.waiters.add(waiter);
      if (!this.isPolling) void this.pollFeed();
    });
  }

  private async pollFeed(): Promise<void> {
    this.isPolling = true;
    while (this.waiters.size > 0) {
      const newest = await this.repository.getLatestPosition().catch(this.warn);
      for (const { after, end } of this.waiters) if (newest && isAfter(newest, after)) end(true);
      await sleep(pollIntervalMs);
    }
    this.isPolling = false;
  }
}
