export { attendedByMode } from './clients/claude.js';
export { type ClientName, hookEvents } from './events.js';
export { createFailureAnswer, governHookEvent, convertAskToDeny } from './govern.js';
export { toIdentifier } from './ids.js';
export * from './mapping.js';
export { isJsonObject, toContentBlocks, toObject, toText, tryParseJson } from './payload.js';
export type {
  CallResult,
  HookEvent,
  HookEventOrigin,
  HookService,
  Payload,
  ToolCall,
} from './model.js';
export type { Prompt } from './model.js';
export { attributePrompt } from './prompt-author.js';
export { HookRequestError } from './model.js';
export { type ProjectContext, resolveProjectContext } from './project-context.js';
export * from './respond.js';
export type { HookContext } from './session.js';
export { parseClaudeCallStatus } from './transcript/claude.js';
export { isUnattendedCodexTurn, parseCodexCallStatus } from './transcript/codex.js';
