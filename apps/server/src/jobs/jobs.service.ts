import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { clockSkewMsMax } from '#kernel';
import { toChainHead } from '#ledger';
import { setSerialInterval } from '../platform/interval.js';
import { createThrottledWarning, type Warn } from '../platform/log.js';
import { Runtime } from '../platform/runtime.js';
import { getInstruments, withSpan } from '../platform/telemetry/instruments.js';
import { type AgentJob, JobQueue, type PeriodicJob } from './job-queue.js';
import { JobsRepository } from './jobs.repository.js';

const sweepIntervalMs = 1_000;

type AgentJobHandler = (root: string) => Promise<unknown>;

interface PeriodicTask {
  intervalMs: number;
  run: () => Promise<unknown>;
  dueAt: number;
  isRunning: boolean;
}

/** The database records what is due and BullMQ only runs it, so lost or duplicate jobs are harmless. */
@Injectable()
export class JobsService implements OnApplicationBootstrap {
  private timer: NodeJS.Timeout | undefined;
  /** Infinity at startup, since the clock may have stepped back while the service was stopped. */
  private lastSweepAt = Infinity;
  private readonly periodic = new Map<string, PeriodicTask>();
  private readonly handlers: Record<AgentJob['name'], AgentJobHandler[]> = {
    repair: [],
    expire: [],
  };
  private readonly warn: Warn;

  constructor(
    { log }: Runtime,
    private readonly repository: JobsRepository,
    private readonly queue: JobQueue,
  ) {
    this.warn = createThrottledWarning(log, 'due work is waiting');
  }

  /** Adds a handler for the job `name`, which may run more than once. Register in `onModuleInit`. */
  registerHandler(name: AgentJob['name'], handler: AgentJobHandler): void {
    this.handlers[name].push(handler);
  }

  /**
   * Calls `run` on one replica soon after startup, then about every `intervalMs` (1,000 or more).
   * Register in `onModuleInit`. A run may be missed or repeated; failures are logged.
   */
  schedulePeriodic(name: string, intervalMs: number, run: () => Promise<unknown>): void {
    this.periodic.set(name, { intervalMs, run, dueAt: 0, isRunning: false });
  }

  async onApplicationBootstrap(): Promise<void> {
    await this.queue.open((job) => withSpan(`job.${job.name}`, () => this.runJob(job)));
    this.timer = setSerialInterval(() => this.enqueueDueJobs(), sweepIntervalMs, this.warn);
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    await this.queue.close();
  }

  private async enqueueDueJobs(): Promise<void> {
    await this.enqueueClockResets();
    const jobs = await this.findDueJobs();
    if (jobs.length > 0) await this.queue.enqueueJobs(jobs, { once: true });
    // BullMQ's job schedulers are not used, because a Redis flush would delete them.
    const now = performance.now();
    for (const [name, job] of this.periodic) {
      if (now < job.dueAt) continue;
      job.dueAt = now + job.intervalMs;
      await this.queue.addPeriodic(name, Math.ceil(job.intervalMs * 0.9));
    }
  }

  /** Any write resets a chain's time. Without this one, an idle chain's facts would not age. */
  private async enqueueClockResets(): Promise<void> {
    const now = Date.now();
    if (now < this.lastSweepAt - clockSkewMsMax) {
      const roots = await this.repository.findRootsAfter(now + clockSkewMsMax);
      if (roots.length > 0 || this.lastSweepAt !== Infinity) {
        await this.queue.enqueueJobs(roots.map((root) => ({ name: 'expire', root })));
        for (const name of this.periodic.keys()) await this.queue.resetPeriodic(name);
      }
    }
    this.lastSweepAt = now;
  }

  private async findDueJobs(): Promise<AgentJob[]> {
    const agents = await this.repository.findDueAgents();
    const holds = await this.repository.findDueHolds();
    const { repairing = [], lapsing = [] } = Object.groupBy(agents, (agent) =>
      toChainHead(agent).state.facts.pendingRepairs.length > 0 ? 'repairing' : 'lapsing',
    );
    const expiring = new Set([...lapsing.map(({ id }) => id), ...holds.map(({ root }) => root)]);
    return [
      ...repairing.map(({ id }): AgentJob => ({ name: 'repair', root: id })),
      ...[...expiring].map((root): AgentJob => ({ name: 'expire', root })),
    ];
  }

  private async runJob(job: AgentJob | PeriodicJob): Promise<void> {
    const { name } = job;
    try {
      if ('root' in job) await Promise.all(this.handlers[job.name].map((run) => run(job.root)));
      else await this.runPeriodic(name);
      getInstruments().jobs.add(1, { name, outcome: 'done' });
    } catch (error) {
      getInstruments().jobs.add(1, { name, outcome: 'failed' });
      this.warn(error);
      throw error;
    }
  }

  private async runPeriodic(name: string): Promise<void> {
    const job = this.periodic.get(name);
    if (!job || job.isRunning) return;
    job.isRunning = true;
    try {
      await job.run();
    } finally {
      job.isRunning = false;
    }
  }
}
