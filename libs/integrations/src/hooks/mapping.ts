// Maps client fields to API fields, for both live hooks and transcript replay.
import { dirname, resolve } from 'node:path';
import { toIdentifier } from './ids.js';
import type { ToolCall } from './model.js';
import { toText } from './payload.js';
import { type ProjectContext, resolveProjectContext } from './project-context.js';

export const toAgentIdSegment = (subagent: string): string =>
  toIdentifier(subagent, 64, /[^\w:@-]/g);

export const joinAgentId = (root: string, path: string[]): string =>
  toIdentifier([root, ...path].join('/'));

/** Without Jev, an unclassified call is left to the client's permission prompt. */
export const isLeftToClient = (verdict: string, reason: string): boolean =>
  verdict === 'ask' && reason === 'no_judge';

/** Returns the call's worktree if it is in the session's repository; else `workspace`. */
export function resolveCallWorkspace(
  { input }: ToolCall,
  cwd: string,
  { scope, workspace }: ProjectContext,
): string {
  const file = toText(input.file_path ?? input.filePath ?? input.notebook_path);
  const targetPath = file ? dirname(file) : toText(input.path ?? input.workdir ?? input.dir_path);
  const directory = resolve(cwd, targetPath ?? '');
  if (directory === workspace) return workspace;
  const project = resolveProjectContext(directory);
  return project.scope === scope ? project.workspace : workspace;
}
