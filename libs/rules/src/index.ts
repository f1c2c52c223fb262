export {
  CompiledRules,
  compilePolicyRules,
  listUnrecordedWindows,
  listWindowDigests,
} from './compile-rules.js';
export * from './evaluate.js';
export * from './history/backfill.js';
export { evaluateResult, evolveHistory } from './history/changes.js';
export { compareWithProject } from './project-rules.js';
export { type Configuration, getRuleSet } from './rule-set.js';
export { formatTraces, type RuleTrace } from './trace.js';
export * from './suggest.js';
