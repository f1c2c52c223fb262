export type { TaskPolicy } from '#contract';
export { findBuiltInTask, builtInTasks } from './built-in.js';
export { type CoverageRange, computeCoverage } from './coverage.js';
export { decideTask, type TaskDependencies, TaskMismatchError } from './decide.js';
export { toBooleanPrediction, type TaskOutcome } from './outcome.js';
export { type ParsedTask, loadTask, parseTask } from './policy-file.js';
export { type Provider, type ProviderClients, selectProvider } from './provider.js';
export { selectTaskAction } from './rules.js';
export { shellDeadlineMs } from './shell-guard.js';
