export type { AdviceContext } from './context.js';
export { classifyDecision } from './classify.js';
export { inferGoal } from './goal.js';
export { pruneInBatches } from './batches.js';
export { pruneTurns } from './prune.js';
export { routeQuery, verifyStatement } from './questions.js';
export { type RouteCount, buildRouteReport } from './report.js';
