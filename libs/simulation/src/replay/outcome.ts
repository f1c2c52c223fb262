import type { Admission, ReasonCode, Relations, Verdict, Violation } from '#kernel';

/** The result of one step under one strategy. Fields that do not apply are absent. */
export interface StepOutcome extends Partial<Omit<Relations, 'supervision'>> {
  verdict?: Verdict;
  reason?: ReasonCode;
  mark?: Violation['type'] | 'none';
  admission?: Admission['admission'];
  admission_reason?: Admission['reason'];
  supervised?: boolean;
  /** The Authorization transition that this step caused. */
  change?: 'suspended' | 'repaired';
}
