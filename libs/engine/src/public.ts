// `standing/kernel`
export { fold, record } from '#kernel';
export type { AgentState, Command, CommandContext, CommandResult } from '#kernel';
export type { DecisionEvent, LedgerEvent, Policy } from '#kernel';
export { loadPolicy } from '#policy';
export { type EmbeddedCall, MemoryStanding } from './memory-standing.js';
