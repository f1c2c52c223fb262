export { type ModelList, modelList } from './answers.js';
export { createAsk, redactRequest } from './ask.js';
export { JevClient, type JevRequestOptions } from './client.js';
export { type FailureCause, JevFailure } from './failure.js';
export { JevJudge } from './judge.js';
export { RateLimiter, backoffWindowMs } from './rate-limiter.js';
export { type JevSettings, resolveJevSettings } from './settings.js';
export type { CallToJudge } from './state.js';
export { type Questions, buildQuestionPrompts } from './prompts.js';
