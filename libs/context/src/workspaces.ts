// Each scope's workspaces, so that a suspension covers changes to them from any scope.
import { type Effect, isWithin, resolvePathContext } from '#guard';
import { listSuspendedScopes } from '#kernel';
import type { DetectorInput } from './call.js';
import type { ContextReducer, PayloadData } from './reducer.js';
import { type CallSite, getCallSite, getPushDirectories } from './refusals/repositories.js';
import { type ContextKey, createKey, dayMs } from './store/entries.js';

/** A suspension has no expiry. */
const workspaceLifetimeMs = 3_650 * dayMs;

const pathChanges = new Set(['write', 'move', 'delete']);
const repositoryChanges = new Set(['commit', 'merge', 'push']);

/** Mount points that unrelated containers share, and the guard's placeholder for no directory. */
const genericWorkspace = /^\/[^/]*$|^\/usr\/src\/app$|\/workspaces?$|\/~$/;

const getWorkspacesKey = (scope: string): ContextKey<string> => createKey('workspaces', scope);

export const resolveWorkspace = ({ cwd, workspace }: PayloadData): string =>
  resolvePathContext({ cwd, workspace }).workspace;

/** Whether two scopes that report these workspaces are probably on different file systems. */
export const isOtherContainer = (workspace: string, otherWorkspace: string): boolean =>
  workspace === otherWorkspace && genericWorkspace.test(workspace);

export const applyWorkspaces: ContextReducer = (context, { event, data }) => {
  if (event.type !== 'decision' || (data.workspace ?? data.cwd) === undefined) return;
  const key = getWorkspacesKey(event.scope);
  const workspace = resolveWorkspace(data);
  if (!context.get(key).some(({ value }) => value === workspace))
    context.add(key, workspace, { lifetimeMs: workspaceLifetimeMs });
};

/** The other suspended scopes whose workspace the call changes. */
export function findSuspendedScopes({ call, facts, context, agentFacts }: DetectorInput): string[] {
  const { effects, workspace, home } = facts;
  const changes = effects.filter(
    ({ action }) => pathChanges.has(action) || repositoryChanges.has(action),
  );
  if (changes.length === 0) return [];
  const isChanged = (root: string): boolean =>
    // A workspace that holds the home or all temporary files is no repository.
    !isWithin(home, root) &&
    root !== '/tmp' &&
    !isOtherContainer(workspace, root) &&
    changes.some((effect) => changesWorkspace(effect, getCallSite(facts), root));
  return listSuspendedScopes(agentFacts).filter(
    (scope) =>
      scope !== call.scope &&
      context.get(getWorkspacesKey(scope)).some(({ value }) => isChanged(value)),
  );
}

function changesWorkspace({ action, resource }: Effect, site: CallSite, root: string): boolean {
  if (action === 'push') return getPushDirectories(site).some((path) => isWithin(path, root));
  if (repositoryChanges.has(action)) return isWithin(site.workspace, root);
  return isWithin(resource, root) || (action !== 'write' && isWithin(root, resource));
}
