export * from './answers.js';
export * from './assess.js';
export { type CallFacts, deriveCallFacts } from './call.js';
export * from './evolve.js';
export type { ComputeDigest } from './flow/digest.js';
export { deriveFlowFacts } from './flow-facts.js';
export * from './result-facts.js';
export * from './secrets/conceal.js';
export { listPromptSecrets } from './secrets/seen.js';
export type { PayloadData } from './reducer.js';
export {
  type ContextEntry,
  contextLimits,
  type ContextReader,
  type ContextWriter,
} from './store/entries.js';
export * from './store/memory-context.js';
export * from './store/transaction.js';
export { type InferredRestriction, listInferredRestrictions } from './restrictions/inferred.js';
export { parsePrompt } from './restrictions/prompt/parse.js';
export { deriveCreations } from './paths/creations.js';
export type { ContextLog, LogRequest } from './store/logs.js';
export { countRepairs } from './repairs.js';
