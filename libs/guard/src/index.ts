export { Guard } from './guard.js';
export { type GuardResult, summarizeGuardReport } from './guard-result.js';
export type { TracedCommand } from './command-trace.js';
export { isTrustedHost } from './compiled-settings.js';
export { isGitIgnored } from './paths/gitignore.js';
export { getZone } from './paths/zones.js';
export { decodePercents, hasUnknown, replaceUnknown, SECRET } from './text.js';
export * from './effect.js';
export { productionName } from './effects/command.js';
export * from './workspace/questions.js';
export {
  type CallLocation,
  isWithin,
  listAncestors,
  resolvePathContext,
} from './paths/path-context.js';
export { canMatchGlob } from './paths/zones.js';
export { type FileWrite, indexedPathCountMax } from './workspace/file-log.js';
export { builtInRules } from './rule.js';
export { isUserInteraction } from './tools/user-interaction.js';
export { verdictOf } from './verdict.js';
export { isGenerated, isSecret } from './paths/patterns.js';
export { isReadOnlySql } from './languages/sql.js';
