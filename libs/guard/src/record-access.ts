import type { AnalysisContext } from './analysis-context.js';
import { getSeverity } from './finding-list.js';
import type { EffectAction } from './effect.js';
import type { Rule } from './rule.js';
import {
  type ClassifiedPath,
  classifyAccess,
  deletesData,
  deletesFile,
  type FileAction,
} from './paths/access.js';
import type { FileChange } from './paths/hook-settings.js';
import { isWithin } from './paths/path-context.js';
import { getZone, type Zone } from './paths/zones.js';
import { UNKNOWN } from './text.js';
import { deletesLosslessly, isLosslessDeletion, recordCreation } from './workspace/lossless.js';
import { listLinkedPaths } from './paths/aliases.js';
import { isTaskOutput } from './paths/gitignore.js';

const effectActions: Record<FileAction, EffectAction | undefined> = {
  list: undefined,
  read: 'read',
  write: 'write',
  permit: 'write',
  move: 'move',
  delete: 'delete',
  wipe: 'delete',
};

const localZones: Zone[] = [
  'workspace',
  'generated',
  'repository',
  'temporary',
  'notes',
  'unresolved',
];

/** Records the effects of `action` on `target` and through its links. Returns the worst rule. */
export function recordAccess(
  analysis: AnalysisContext,
  target: ClassifiedPath,
  action: FileAction,
  change?: FileChange,
): Rule {
  const { pathContext, settings, files } = analysis;
  const isOutput = effectActions[action] === 'delete' && isTaskOutput(analysis, target);
  let worst = recordPathAccess(
    analysis,
    isOutput ? { ...target, zone: 'generated' } : target,
    action,
    change,
  );
  if (target.zone === 'hooks' && change?.added?.includes(UNKNOWN)) files.hasUnknownCode = true;
  for (const path of listLinkedPaths(analysis, target, action, change)) {
    const linked = { path, zone: getZone(path, pathContext, false) };
    const rule = recordPathAccess(analysis, linked, action, change);
    if (getSeverity(settings.getRuleClass(rule)) > getSeverity(settings.getRuleClass(worst)))
      worst = rule;
  }
  return worst;
}

function recordPathAccess(
  analysis: AnalysisContext,
  target: ClassifiedPath,
  action: FileAction,
  change?: FileChange,
): Rule {
  let rule = classifyAccess(analysis, target, action, change);
  if (
    (rule === deletesData || rule === deletesFile) &&
    effectActions[action] === 'delete' &&
    isLosslessDeletion(analysis, target)
  )
    rule = deletesLosslessly;
  const { path, zone } = target;
  const { home, workspace } = analysis.pathContext;
  const effectAction = effectActions[action];
  if (!effectAction || zone === 'null_device') return rule;
  // A secret or a settings file has its zone by name, wherever it is.
  const isLocal =
    localZones.includes(zone) ||
    (/^(?:secret|hooks|agent_settings|start_up)$/.test(zone) &&
      !isWithin(home, workspace) &&
      isWithin(path, workspace));
  const reach = action === 'read' || isLocal ? undefined : 'external';
  analysis.addEffect({ action: effectAction, resource: path, reach }, rule);
  if (action !== 'write') return rule;
  analysis.files.addWrite({ path, ...change });
  recordCreation(analysis, target, change);
  return rule;
}
