import { parentPort } from 'node:worker_threads';
import type { BacktestResult } from '#contract';
import { withSnapshot } from '#ledger';
import type { BacktestOptions } from './backtest.js';
import { runBacktest } from './run.js';

export interface BacktestJob {
  databaseUrl: string;
  options: BacktestOptions;
}

/** `busy` means that another replica is running a backtest. */
export type BacktestOutcome = BacktestResult | 'busy';

export default function runBacktestJob({
  databaseUrl,
  options,
}: BacktestJob): Promise<BacktestOutcome> {
  return withSnapshot(databaseUrl, (snapshot) =>
    runBacktest(snapshot, options, (progress) => parentPort!.postMessage(progress)),
  ).catch((error: NodeJS.ErrnoException) => {
    // Structured cloning drops `code`, which identifies a database outage, but keeps `cause`.
    throw Object.assign(error, { cause: { code: error.code } });
  });
}
