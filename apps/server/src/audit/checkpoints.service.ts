import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import pLimit from 'p-limit';
import type { Signing } from '#contract';
import { CheckpointStore, LedgerWriter } from '#ledger';
import { Runtime } from '../platform/runtime.js';
import { type AuditTask, runAuditTask } from './audit-thread.js';

const signingTimeoutMs = 600_000;
const stopTimeoutMs = 10_000;

/** Each replica signs on its own timer, not in a shared job, because each saves its own copy. */
@Injectable()
export class CheckpointsService implements OnApplicationBootstrap {
  readonly store: CheckpointStore;
  readonly workerOptions: Omit<AuditTask, 'task'>;
  private readonly stopping = new AbortController();
  private timer: NodeJS.Timeout | undefined;
  /** Initially undefined, because a crash may have left events unsigned. */
  private signedCommitCount: number | undefined;
  private readonly signing = pLimit(1);

  constructor(
    private readonly runtime: Runtime,
    private readonly writer: LedgerWriter,
  ) {
    const { home, signingKey, formerKeys } = runtime.settings;
    this.workerOptions = { databaseUrl: runtime.databaseUrl, home, signingKey, formerKeys };
    this.store = new CheckpointStore(home, signingKey, formerKeys);
  }

  onApplicationBootstrap(): void {
    this.scheduleSigning();
  }

  async onApplicationShutdown(): Promise<void> {
    clearTimeout(this.timer);
    this.stopping.abort();
    await this.signIfChanged(AbortSignal.timeout(stopTimeoutMs));
  }

  /** Serialized, because each call holds a thread and a connection while it waits for the lock. */
  signCheckpoint(signal?: AbortSignal): Promise<Signing> {
    return this.signing(() => this.signInWorker(signal));
  }

  private async signInWorker(signal = this.createStopSignal()): Promise<Signing> {
    const { commitCount } = this.writer;
    const signing = await runAuditTask({ ...this.workerOptions, task: 'sign' }, signal);
    this.signedCommitCount = commitCount;
    const { faults } = signing;
    if (faults.length > 0) {
      this.runtime.log.error({ faults }, 'the ledger was changed: run standing audit verify');
    }
    return signing;
  }

  private createStopSignal(): AbortSignal {
    return AbortSignal.any([this.stopping.signal, AbortSignal.timeout(signingTimeoutMs)]);
  }

  private scheduleSigning(): void {
    if (this.stopping.signal.aborted) return;
    const runCycle = (): void => void this.signIfChanged().then(() => this.scheduleSigning());
    this.timer = setTimeout(runCycle, this.runtime.settings.checkpointSeconds * 1_000).unref();
  }

  private async signIfChanged(signal?: AbortSignal): Promise<void> {
    if (this.signedCommitCount === this.writer.commitCount) return;
    await this.signCheckpoint(signal).catch((err: unknown) =>
      this.runtime.log.warn({ err }, 'could not sign a checkpoint'),
    );
  }
}
