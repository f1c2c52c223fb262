// The package entry point `standing/guard`.
export { type GuardFinding, type GuardResult, summarizeGuardReport } from './guard-result.js';
export { Guard } from './guard.js';
export type { CallLocation } from './paths/path-context.js';
export { verdictOf } from './verdict.js';
