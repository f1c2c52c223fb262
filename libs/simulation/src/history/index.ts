export { type HistoryResult, runHistory, type StoppedCall } from './replay.js';
export { type ScoringEstimate, HistoryScorer } from './scorer.js';
