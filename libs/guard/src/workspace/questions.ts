// The guard does no I/O. It reports its questions, and the engine runs it again with the answers.

/** What is at a path. `realPath` has every symbolic link resolved. */
export type FileAnswer = { realPath: string } & (
  | { type: 'missing' | 'directory' | 'other' }
  /** `text` is omitted for a binary or oversized file. Oversized text has its `firstLine`. */
  | { type: 'file'; modifiedAt: number; text?: string; firstLine?: string }
);

/** The questions that a `WorkspaceInspector` answers, by kind. */
export interface WorkspaceAnswers {
  file: FileAnswer;
  /** The names of a directory's entries, up to a limit. */
  directory: { names: string[]; isComplete: boolean };
  /** The paths of the files under a directory, without those of dependencies, up to a limit. */
  descendants: { paths: string[]; isComplete: boolean };
  /** The repository that contains a directory. */
  repository: { currentBranch?: string; defaultBranch?: string; remotes: string[] };
  /** The path with every symbolic link resolved. Unanswered if there is none in it. */
  realPath: string;
  /** The `package.json` files under a directory, without those of dependencies. */
  manifests: string[];
  /** The files under a directory whose names are those of secrets. */
  secretFiles: string[];
  /** The outermost of the path and its ancestors that does not exist. Unanswered if the path does. */
  missingRoot: string;
  /** Whether every tracked file at or under the path equals the last commit. */
  isCommitted: boolean;
  /** The files at or under the path. `untrackedFiles` includes ignored ones, and is omitted past a limit. */
  tree: { trackedCount: number; untrackedFiles?: { path: string; createdAt: number }[] };
}

/** An earlier call of the agent that changed a path. */
export interface RecordedChange {
  eventId: string;
  seq: number;
  at: number;
  tool: string;
  /** The call's stored payload. Omitted if it is archived or oversized. */
  payload?: string;
  isSameSession: boolean;
  /** Omitted until an outcome is reported. */
  outcome?: 'executed' | 'failed' | 'blocked';
  /** It was reported as executed, or was allowed and has no outcome. */
  isCertain: boolean;
  /** Older changes exist, and are past the context's limit. */
  followsGap?: boolean;
}

/** `path` is a symbolic link to `origin`, or holds what was moved from `origin`, last from `source`. */
export interface PathAlias {
  type: 'link' | 'move';
  path: string;
  origin: string;
  source?: string;
}

export type RecordedMove = PathAlias & { isSameSession: boolean };

/** From a call's decision to its outcome. `end` is omitted until that is reported. */
export interface CallInterval {
  start: number;
  end?: number;
}

/** The questions that the agent's context answers, by kind. */
export interface ContextAnswers {
  /** Oldest first. */
  changes: RecordedChange[];
  /** The calls that copied, moved or linked a directory to an ancestor of the path. */
  directoryChanges: RecordedChange[];
  /** The links at the path or at its ancestors. */
  links: PathAlias[];
  /** The moves to the path, or to a path above or under it. */
  moves: RecordedMove[];
  /** The `package.json` files under a directory that the agent has written. */
  writtenManifests: string[];
  /** What the session has created at, above or under the path, and when its calls ran since. */
  creations: { path: string; intervals: CallInterval[]; isInspected: boolean }[];
}

export type AnswerTypes = WorkspaceAnswers & ContextAnswers;

export interface Question<Kind extends keyof AnswerTypes = keyof AnswerTypes> {
  kind: Kind;
  /** An absolute path. */
  path: string;
}

/** By `getQuestionKey`. A question that nothing answered has no entry. */
export type AnswerMap = Readonly<Record<string, AnswerTypes[keyof AnswerTypes] | undefined>>;

export interface Answers {
  values: AnswerMap;
  /** The questions did not end within the engine's limit, so the analysis is incomplete. */
  isTruncated?: boolean;
}

export const getQuestionKey = ({ kind, path }: Question): string => `${kind} ${path}`;
