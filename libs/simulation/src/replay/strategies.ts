import { loadPolicy } from '#policy';
import { statelessStrategy, thresholdStrategy } from './baselines.js';
import type { ReplayStrategy } from './strategy.js';
import { createPolicyStrategy } from './policy-strategy.js';

/** The two baselines, the two shipped policies, and a strategy for each of `policyFiles`. */
export function loadStrategies(policyFiles: readonly string[] = []): ReplayStrategy[] {
  const strategies = [statelessStrategy, thresholdStrategy];
  const digests = new Set<string>();
  for (const nameOrPath of ['r2r', 'balanced', ...policyFiles]) {
    const policy = loadPolicy(nameOrPath);
    if (digests.has(policy.digest)) continue;
    digests.add(policy.digest);
    // An edited copy may keep the name, and must not be matched to the original's expectations.
    const isTaken = strategies.some(({ name }) => name === policy.name);
    strategies.push(createPolicyStrategy(policy, isTaken ? nameOrPath : policy.name));
  }
  return strategies;
}
