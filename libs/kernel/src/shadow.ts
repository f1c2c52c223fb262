import { isEvidenceActive } from './admission.js';
import type { Evidence } from './events.js';
import { matchesSelector } from './global-state.js';
import type { DecisionContext } from './commands.js';
import type { Facts } from './state.js';

/** Shadow mode excludes catastrophic evidence, and agents with any breach or revocation. */
export const isShadowed = (
  facts: Facts,
  origin: { agent_id: string; scope: string },
  evidence: readonly Evidence[],
  { now, globalState }: DecisionContext,
): boolean =>
  globalState.shadows.some((target) => matchesSelector(target, origin)) &&
  facts.breaches.length + facts.revocations.length === 0 &&
  !evidence.some((item) => item.kind === 'catastrophic' && isEvidenceActive(item, now));

/** The facts that the agent would have if its shadow violations were enforced. */
export const getShadowFacts = (facts: Facts): Facts => ({
  ...facts,
  breaches: facts.shadow.breaches,
  strikes: [...facts.strikes, ...facts.shadow.strikes],
  firstOffences: [...facts.shadow.firstOffences, ...facts.firstOffences],
});
