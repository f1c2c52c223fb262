import { hash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { createThrottledWarning, type Warn } from '../platform/log.js';
import { Runtime } from '../platform/runtime.js';
import { type OpenQueue, openQueue } from './open-queue.js';

/** Holds only the root agent id. The handler reads what is due from the ledger. */
export interface AgentJob {
  name: 'repair' | 'expire';
  root: string;
}

export interface PeriodicJob {
  name: string;
}

/** The deduplication window. It is short, so that a job lost with its replica is soon queued again. */
const deduplicationWindowMs = 5_000;
const removeWhenDone = { removeOnComplete: true, removeOnFail: true };

/** Enqueueing never throws: work that was not queued stays due, and a later sweep finds it. */
@Injectable()
export class JobQueue {
  readonly backend: 'postgres' | 'redis';
  private queue: OpenQueue<AgentJob | PeriodicJob> | undefined;
  private readonly warn: Warn;

  constructor(private readonly runtime: Runtime) {
    this.backend = runtime.settings.redisUrl ? 'redis' : 'postgres';
    this.warn = createThrottledWarning(runtime.log, `jobs on ${this.backend} are failing`);
  }

  async open(run: (job: AgentJob | PeriodicJob) => Promise<void>): Promise<void> {
    const { runtime, warn } = this;
    this.queue = await openQueue(runtime, { name: 'standing', concurrency: 16, run, warn });
  }

  async enqueueJobs(jobs: AgentJob[], { once = false } = {}): Promise<void> {
    const period = Math.floor(Date.now() / deduplicationWindowMs);
    const queued = jobs.map((job) => ({
      name: job.name,
      data: job,
      opts: {
        ...removeWhenDone,
        ...(once && { jobId: `${job.name}-${period}-${hash('sha256', job.root)}` }),
      },
    }));
    await this.queue?.add(queued);
  }

  /** Does nothing if any replica queued `name` within the last `windowMs`. */
  async addPeriodic(name: string, windowMs: number): Promise<void> {
    const deduplication = { id: name, ttl: windowMs };
    await this.queue?.add([{ name, data: { name }, opts: { ...removeWhenDone, deduplication } }]);
  }

  /** Ends the window of `addPeriodic`, which BullMQ stores as a wall-clock deadline. */
  async resetPeriodic(name: string): Promise<void> {
    await this.queue?.removeDeduplicationKey(name);
  }

  async close(): Promise<void> {
    await this.queue?.close();
  }
}
