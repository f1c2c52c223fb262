// A repository's `.standing.yaml`, as part of the global state.
import type { Actor } from './events.js';
import type { GuardSettings } from './policy.js';
import type { HistoryWindow, PolicyRule } from './policy-rules.js';

export const projectFileName = '.standing.yaml';

/** One version of the file. */
export interface ProjectFile {
  digest: string;
  protect: GuardSettings['protect'];
  history: Record<string, HistoryWindow>;
  rules: PolicyRule[];
  /** The digests of its windows. */
  windows: string[];
}

/** By digest, the event that added each history window. */
export type WindowOrigins = Record<string, { version: number; at: number }>;

export interface Project {
  scope: string;
  /** The `GlobalState.version` of its last change. */
  version: number;
  accepted?: ProjectFile;
  /** The versions found since then, oldest first. Only what they tighten applies. */
  pending: ProjectFile[];
  windows: WindowOrigins;
}

/** The project file that the local service found for a call. `digest` is null if it is deleted. */
export interface ProjectReference {
  scope: string;
  digest: string | null;
}

export type ProjectEventBody =
  | { type: 'project_change'; project: { scope: string; file: ProjectFile } }
  /** Without `file`, the deletion is accepted. */
  | { type: 'project_acceptance'; project: { scope: string; file?: ProjectFile }; by: Actor };

export const listProjectFiles = ({ accepted, pending }: Omit<Project, 'windows'>): ProjectFile[] =>
  accepted ? [accepted, ...pending] : pending;

/** The scope of the project whose file applies to `call`. */
export const getProjectScope = (call: { scope: string; project?: ProjectReference }): string =>
  call.project?.scope ?? call.scope;

export const findProject = (
  { projects }: { projects?: Project[] },
  scope: string,
): Project | undefined => projects?.find((project) => project.scope === scope);

/** A window that is in `before` keeps its origin, and so its contents. */
export const mergeWindowOrigins = (
  before: WindowOrigins | undefined,
  digests: string[],
  { seq: version, at }: { seq: number; at: number },
): WindowOrigins =>
  Object.fromEntries(digests.map((digest) => [digest, before?.[digest] ?? { version, at }]));

export function evolveProjects(
  projects: Project[],
  event: ProjectEventBody & { seq: number; at: number },
): Project[] {
  const { scope, file } = event.project;
  const before = findProject({ projects }, scope);
  const others = projects.filter((project) => project !== before);
  if (!file) return others;
  const project =
    event.type === 'project_acceptance'
      ? { scope, version: event.seq, accepted: file, pending: [] }
      : { ...before, scope, version: event.seq, pending: [...(before?.pending ?? []), file] };
  const digests = listProjectFiles(project).flatMap(({ windows }) => windows);
  return [...others, { ...project, windows: mergeWindowOrigins(before?.windows, digests, event) }];
}
