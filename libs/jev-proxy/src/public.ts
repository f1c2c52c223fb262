// `standing/tasks`
export type { Ask } from '#contract/jev';
export { createAsk, type JevSettings } from '#jev';
export type { TaskAction, TaskPolicy, TaskRequest } from '#contract';
export { decideTask, type TaskDependencies } from './tasks/decide.js';
export type { TaskOutcome } from './tasks/outcome.js';
export { loadTask, type ParsedTask } from './tasks/policy-file.js';
