import type { GuardClass, Verdict } from '#kernel';

const verdicts: Record<GuardClass, Verdict> = {
  read_only: 'allow',
  routine: 'allow',
  unknown: 'ask',
  dangerous: 'ask',
  catastrophic: 'deny',
};

/** Returns the default verdict of a class, without agent state or a judgment. */
export const verdictOf = (report: { class: GuardClass }): Verdict => verdicts[report.class];
