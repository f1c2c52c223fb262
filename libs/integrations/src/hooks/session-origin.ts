import { toIdentifier } from './ids.js';
import { toAgentIdSegment } from './mapping.js';
import type { HookEventOrigin } from './model.js';
import { type ProjectContext, resolveProjectContext } from './project-context.js';
import type { SessionStore } from './session-store.js';

/** Fixed at a session's first event. A sub-agent's session copies its parent's and extends `path`. */
export interface SessionOrigin extends ProjectContext {
  session_id: string;
  path: string[];
}

export function createSessionOrigin(
  { session, parentSession, subagent, root, cwd }: HookEventOrigin,
  openStore: (session: string) => SessionStore,
): SessionOrigin {
  const createRootOrigin = (id: string): SessionOrigin => ({
    ...resolveProjectContext(root ?? cwd),
    session_id: toIdentifier(id),
    path: [],
  });
  if (!parentSession || parentSession === session) return createRootOrigin(session);
  const parent = openStore(parentSession).getOrCreate('origin', () =>
    createRootOrigin(parentSession),
  );
  return { ...parent, path: [...parent.path, toAgentIdSegment(subagent ?? session)] };
}
