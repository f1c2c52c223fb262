import { PassThrough, type Readable } from 'node:stream';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import type { BacktestLine, BacktestRequest } from '#contract';
import { backtestWorkerUrl, type BacktestOutcome, type BacktestJob } from '#simulation/backtest';
import type { Caller } from '../auth/caller.js';
import { HttpError } from '../platform/http/http-error.js';
import { Runtime } from '../platform/runtime.js';
import { runInWorker } from '../platform/worker-pool.js';
import { parsePolicySource } from './policy-source.js';

@Injectable()
export class BacktestsService implements OnModuleDestroy {
  private controller: AbortController | undefined;

  constructor(private readonly runtime: Runtime) {}

  /** Returns the backtest's output as JSON Lines. Closing the stream stops the backtest. */
  async streamBacktest({ scopes }: Caller, { source, limit }: BacktestRequest): Promise<Readable> {
    const { databaseUrl, serviceLocation } = this.runtime;
    const options = { policy: parsePolicySource(source), limit, scopes, serviceLocation };
    const busy = new HttpError(409, 'Another backtest is running. Try again when it has ended.');
    if (this.controller) throw busy;
    const lines = new PassThrough();
    const writeLine = (line: BacktestLine): void => void lines.write(`${JSON.stringify(line)}\n`);
    const job = { databaseUrl, options };
    const controller = (this.controller = new AbortController());
    const started = Promise.withResolvers<void>();
    const ended = runInWorker<BacktestJob, BacktestOutcome, BacktestLine>(backtestWorkerUrl, job, {
      signal: controller.signal,
      resourceLimits: { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: 512 },
      onMessage: (progress) => started.resolve(writeLine(progress)),
    })
      .catch((error: Error) => {
        // The worker passes the error code in `cause`.
        throw controller.signal.aborted
          ? new Error('It was stopped.')
          : Object.assign(error, error.cause);
      })
      .finally(() => (this.controller = undefined));
    if ((await Promise.race([started.promise, ended])) === 'busy') throw busy;
    lines.on('close', () => controller.abort());
    void ended
      .then(
        (result) => result !== 'busy' && writeLine({ type: 'result', result }),
        (err: Error) => {
          if (lines.destroyed) return;
          this.runtime.log.warn({ err }, 'a backtest failed');
          writeLine({ type: 'error', detail: `The backtest failed. ${err.message}` });
        },
      )
      .then(() => lines.end());
    return lines;
  }

  onModuleDestroy(): void {
    this.controller?.abort();
  }
}
