export * from './classify.js';
export * from './engine.js';
export type * from './judge.js';
export * from './memory-ledger.js';
export * from './plan.js';
export type { DecisionOutcome } from './record.js';
export * from './salted-payload.js';
export * from './store.js';
