import type { FileChange } from '../paths/hook-settings.js';
import type { PathAlias } from './questions.js';

export interface FileWrite extends FileChange {
  path: string;
}

/** The context indexes this many of a call's written paths, and this many links and moves. */
export const indexedPathCountMax = 1_024;

/** What one call has done to files so far. */
export class FileLog {
  readonly writes: FileWrite[] = [];
  readonly aliases: PathAlias[] = [];
  /** The paths that did not exist before the call writes them. */
  readonly newPaths = new Set<string>();
  /** The output of each process substitution, by its `/dev/fd` path. */
  readonly substitutions = new Map<string, string>();
  /** By path, the newest text of each script and task file that the call runs. */
  readonly loadedTexts = new Map<string, string>();
  /** The globs that stand for the results of `find`, and so match at any depth. */
  readonly recursiveGlobs = new Set<string>();
  /** The scripts and tasks under analysis, so that recursion ends. */
  readonly activeKeys = new Set<string>();
  /** Above zero while the analyzed commands may not run. */
  conditionDepth = 0;
  /** The content of a file was passed on, as by `cat`, without a lookup. */
  hasSkippedLookup = false;
  /** Unknown text was used as code or as a client's settings. */
  hasUnknownCode = false;
  private readonly indexesByPath = new Map<string, number[]>();

  /** With `loadsStreams`, the content that a program passes on is looked up too. */
  constructor(readonly loadsStreams = false) {}

  get exceedsIndexLimit(): boolean {
    return Math.max(this.indexesByPath.size, this.aliases.length) > indexedPathCountMax;
  }

  addWrite(write: FileWrite): void {
    const index = this.writes.push(this.conditionDepth ? { ...write, isConditional: true } : write);
    this.indexesByPath.getOrInsert(write.path, []).push(index - 1);
  }

  /** The indexes in `writes` of the writes to `path`. */
  getIndexes(path: string): readonly number[] {
    return this.indexesByPath.get(path) ?? [];
  }

  runConditionally<Result>(analyze: () => Result): Result {
    this.conditionDepth += 1;
    const result = analyze();
    this.conditionDepth -= 1;
    return result;
  }
}
