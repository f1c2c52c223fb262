import { applyApprovals } from './approvals/approvals.js';
import { applyAliases } from './paths/aliases.js';
import { applyCallOrigin } from './flow/origin.js';
import { applyUserPrompts } from './flow/prompts.js';
import { applyPathChanges } from './paths/changes.js';
import { applyCreations } from './paths/creations.js';
import type { ContextEvent, ContextReducer } from './reducer.js';
import { applyRepair } from './repairs.js';
import { applyRestrictions } from './restrictions/inferred.js';
import { applyCallRecords } from './refusals/call-record.js';
import { applyStops } from './refusals/evolve.js';
import { applySecrets } from './secrets/store.js';
import type { ContextWriter } from './store/entries.js';
import { applyCreatedTests } from './tampering/detect.js';
import { erasuresKey } from './store/logs.js';
import { applySources } from './untrusted/store.js';
import { applyWorkspaces } from './workspaces.js';

const reducers: ContextReducer[] = [
  applyPathChanges,
  applyAliases,
  applyCreations,
  applyCallRecords,
  applyStops,
  applyApprovals,
  applyWorkspaces,
  applyRestrictions,
  applyUserPrompts,
  applyCallOrigin,
  applySecrets,
  applySources,
  applyCreatedTests,
];

/** Applies a recorded event to the context. It reads only what the ledger stores. */
export function evolveContext(context: ContextWriter, recorded: ContextEvent): void {
  applyRepair(context, recorded.event);
  if (recorded.event.type === 'erasure') {
    context.removeEvent(recorded.event.about);
    context.add(erasuresKey, true);
  } else if (recorded.policy.context.enabled)
    for (const apply of reducers) apply(context, recorded);
}
