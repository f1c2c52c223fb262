export type { ReplayStrategy } from './strategy.js';
export { loadStrategies } from './strategies.js';
export { describeFailure } from './expectations.js';
export { loadScenario, loadScenarios, parseScenario } from './load.js';
export { findErrorMeasure, type Measures } from './measures.js';
export type { StepOutcome } from './outcome.js';
export * from './run.js';
export { type CallStep, type Scenario, getStepScores, type Step } from './scenario.js';
export { ScoreCache } from './score-cache.js';
