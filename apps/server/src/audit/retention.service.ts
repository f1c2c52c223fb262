import { resolve } from 'node:path';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { formatIsoTime } from '#common/text';
import { expandTilde, loadEnvironment } from '#config';
import type { ArchiveReply, ArchiveRequest } from '#contract';
import { HttpError } from '../platform/http/http-error.js';
import { Runtime } from '../platform/runtime.js';
import { runAuditTask } from './audit-thread.js';
import { CheckpointsService } from './checkpoints.service.js';

const dayMs = 86_400_000;
const maxDays = 36_500;
const initialDelayMs = 5_000;

@Injectable()
export class RetentionService implements OnApplicationBootstrap {
  private readonly days: number | undefined;
  private readonly directory: string;
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly runtime: Runtime,
    private readonly checkpoints: CheckpointsService,
  ) {
    const { STANDING_RETENTION_DAYS: days, STANDING_ARCHIVE_FOLDER: directory = 'archive' } =
      loadEnvironment(process.env);
    this.days = days === undefined ? undefined : Number(days);
    if (this.days !== undefined && !(this.days > 0 && this.days <= maxDays)) {
      throw new Error(`STANDING_RETENTION_DAYS: expected a number above 0, up to ${maxDays}`);
    }
    this.directory = resolve(runtime.settings.home, expandTilde(directory));
  }

  onApplicationBootstrap(): void {
    if (this.days !== undefined) this.scheduleArchiving(this.days, initialDelayMs);
  }

  beforeApplicationShutdown(): void {
    clearTimeout(this.timer);
    this.stopping.abort();
  }

  async archiveEvents({ before: time, dry_run }: ArchiveRequest): Promise<ArchiveReply> {
    const before = Date.parse(time);
    if (before > Date.now()) throw new HttpError(400, 'before: expected a time in the past.');
    const { directory, checkpoints } = this;
    const archive = { before, directory, dryRun: dry_run ?? false };
    await checkpoints.signCheckpoint();
    const job = { ...checkpoints.workerOptions, task: 'archive' as const, archive };
    const result = await runAuditTask(job, this.stopping.signal);
    if (result === 'busy') throw new HttpError(409, 'The ledger is being archived already.');
    return { dry_run: archive.dryRun, folder: directory, ...result };
  }

  private scheduleArchiving(days: number, delayMs: number): void {
    const { log } = this.runtime;
    const archiveAndReschedule = async (): Promise<void> => {
      try {
        const before = formatIsoTime(Math.floor(Date.now() - days * dayMs));
        const result = await this.archiveEvents({ before });
        if (result.faults.length === 0) log.info(result, 'archived the old events');
        else log.error(result, 'nothing was archived: run standing audit verify');
      } catch (err) {
        log.warn({ err }, 'could not archive the old events');
      }
      if (!this.stopping.signal.aborted) this.scheduleArchiving(days, dayMs);
    };
    this.timer = setTimeout(() => void archiveAndReschedule(), delayMs).unref();
  }
}
