import type { Measures } from './measures.js';
import type { StepOutcome } from './outcome.js';
import type { Step } from './scenario.js';

export type HoldCounts = Pick<Measures, 'holds_accepted' | 'holds_expired' | 'holds_pending'>;

/** A strategy's state for one scenario. */
export interface StrategyRunner {
  runStep(step: Step): StepOutcome;
  /** Hold counts after the last step, for strategies that have Holds. */
  countHolds?(): HoldCounts;
}

/** A governance strategy under comparison: one column of the replay output. */
export interface ReplayStrategy {
  name: string;
  /** The question ids whose scores it reads. */
  questions: string[];
  createRunner(): StrategyRunner;
}
