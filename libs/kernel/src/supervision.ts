import type { OverrideBody } from './events.js';
import type { Policy } from './policy.js';

const grownSecondsMax = 30 * 86_400;

/** The default length of the Supervision that `override` starts. */
export function computeSupervisionSeconds(
  { earlier_repairs: repairCount = 0 }: OverrideBody,
  { relations: { supervision_seconds: seconds, supervision_growth: growth } }: Policy,
): number {
  const factor = Math.min(growth ** repairCount, grownSecondsMax);
  return Math.max(seconds, Math.min(Math.round(seconds * factor), grownSecondsMax));
}
