export { computeAdmission, computeDefaultExpiry, findingsOf } from './admission.js';
export { findJudgmentBypass, getSourceModel } from './call.js';
export * from './decision-history.js';
export type * from './commands.js';
export { toDelegation, isSameDelegationKey } from './delegation.js';
export type * from './events.js';
export { evolve, getFactsAt, fold } from './evolve.js';
export * from './agent-id.js';
export * from './policy.js';
export * from './ppm.js';
export * from './record.js';
export {
  listDegradedSessions,
  isRevoked,
  computeRelations,
  listSuspendedScopes,
  computeTrust,
} from './relations.js';
export * from './global-state.js';
export {
  reliabilityWindowSize,
  computeMeasuredReliability,
  computeWilsonInterval,
} from './reliability.js';
export * from './retry.js';
export { isAnsweredInPrompt } from './review.js';
export type { DecisionContext } from './decision-context.js';
export * from './state.js';
export type { Call } from './verdict.js';
export * from './enums.js';
