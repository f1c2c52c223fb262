export type { BacktestOutcome, BacktestJob } from './worker.js';

export const backtestWorkerUrl = new URL('./worker.js', import.meta.url);
