import { Injectable, type OnApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import type { Stats, StatsQuery } from '#contract';
import type { DecisionEvent } from '#kernel';
import type { Caller } from '../auth/caller.js';
import { HttpError } from '../platform/http/http-error.js';
import { createThrottledWarning, type Warn } from '../platform/log.js';
import { Runtime } from '../platform/runtime.js';
import { type Count, StatsRepository } from './stats.repository.js';
import { getLatencyBucket, toStatsResponse } from './stats.responses.js';

const flushIntervalMs = 5_000;

const periods = {
  hour: { steps: 60, stepMinutes: 1 },
  day: { steps: 24, stepMinutes: 60 },
  week: { steps: 28, stepMinutes: 360 },
};

const getCurrentMinute = (): number => Math.floor(Date.now() / 60_000);

/** Counts in memory and flushes periodically, to keep this work out of a decision's commit. */
@Injectable()
export class StatsService implements OnModuleInit, OnApplicationShutdown {
  private readonly unsaved = new Map<number, Map<string, number>>();
  private readonly warn: Warn;
  private pendingFlush: Promise<void> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    { log }: Runtime,
    private readonly repository: StatsRepository,
  ) {
    this.warn = createThrottledWarning(log, 'could not save the counts of decisions');
  }

  onModuleInit(): void {
    this.timer = setInterval(() => void this.flushCounts(), flushIntervalMs).unref();
  }

  async onApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.flushAll();
  }

  countDecision({ verdict, judgment }: DecisionEvent, latencyMs: number): void {
    const minute = getCurrentMinute();
    this.incrementCount(minute, verdict, 1);
    this.incrementCount(minute, getLatencyBucket(latencyMs), 1);
    if (judgment.status === 'failed') this.incrementCount(minute, 'jev_failed', 1);
    if (judgment.status !== 'answered') return;
    this.incrementCount(minute, 'jev_answered', 1);
    this.incrementCount(minute, 'jev_tokens', judgment.input_tokens ?? 0);
  }

  async getStats(caller: Caller, period: StatsQuery['period']): Promise<Stats> {
    if (caller.scopes)
      throw new HttpError(403, 'These figures cover every scope, and this key is bound to some.');
    await this.flushAll();
    const { steps, stepMinutes } = periods[period];
    const first = (Math.floor(getCurrentMinute() / stepMinutes) - steps + 1) * stepMinutes;
    const starts = Array.from({ length: steps }, (_, step) => first + step * stepMinutes);
    const counts = await this.repository.readCounts(first, stepMinutes);
    return toStatsResponse(counts, starts, stepMinutes);
  }

  private incrementCount(minute: number, name: string, amount: number): void {
    const amounts = this.unsaved.getOrInsertComputed(minute, () => new Map());
    amounts.set(name, (amounts.get(name) ?? 0) + amount);
  }

  /** A flush in progress omits later counts, so a second one follows it. */
  private async flushAll(): Promise<void> {
    await this.pendingFlush;
    await this.flushCounts();
  }

  private flushCounts(): Promise<void> {
    this.pendingFlush ??= this.writeCounts().finally(() => (this.pendingFlush = undefined));
    return this.pendingFlush;
  }

  private async writeCounts(): Promise<void> {
    const counts = [...this.unsaved].flatMap(([minute, amounts]): Count[] =>
      [...amounts].map(([name, amount]) => ({ minute, name, amount })),
    );
    if (counts.length === 0) return;
    this.unsaved.clear();
    await this.repository.addCounts(counts).catch((error: unknown) => {
      this.warn(error);
      for (const { minute, name, amount } of counts) this.incrementCount(minute, name, amount);
    });
  }
}
