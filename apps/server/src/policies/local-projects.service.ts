import { isAbsolute, join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { resolveProjectContext } from '#integrations/hooks';
import { findProject, listProjectFiles, projectFileName } from '#kernel';
import type { GlobalState, Project, ProjectFile, ProjectReference } from '#kernel';
import { parseProjectFile } from '#policy';
import { compareWithProject } from '#rules';
import { readProjectSource } from '#workspace';
import { LedgerService } from '../ledger/ledger.service.js';

const pendingVersionsMax = 50;

export interface LocalProject {
  project?: ProjectReference;
  /** For the user, if the file is invalid or a part of it awaits acceptance. */
  warning?: string;
}

function needsStoring(globalState: GlobalState, scope: string, { digest }: ProjectFile): boolean {
  const project = findProject(globalState, scope);
  if (!project) return true;
  const isStored = listProjectFiles(project).some((file) => file.digest === digest);
  return !isStored && project.pending.length < pendingVersionsMax;
}

/** Finds the project file of a call that runs on this machine, and stores each new version. */
@Injectable()
export class LocalProjectsService {
  /** By scope, path and text. */
  private readonly files = new LRUCache<string, ProjectFile | Error>({ max: 100 });
  /** By the digest of the file on disk. */
  private readonly differences = new WeakMap<Project, Map<string | undefined, boolean>>();

  constructor(private readonly ledger: LedgerService) {}

  async loadProject(directory: string | undefined): Promise<LocalProject> {
    if (!directory || !isAbsolute(directory)) return {};
    const { scope, workspace } = resolveProjectContext(directory);
    const path = join(workspace, projectFileName);
    const file = this.readFile(path, scope);
    if (file instanceof Error) return this.useLastValidFile(scope, file);
    if (file && needsStoring(this.ledger.activeConfiguration.globalState, scope, file)) {
      await this.ledger.changeGlobalState((globalState) =>
        needsStoring(globalState, scope, file)
          ? { type: 'project_change', project: { scope, file } }
          : undefined,
      );
      await this.ledger.reload();
    }
    const stored = findProject(this.ledger.activeConfiguration.globalState, scope);
    if (!stored) return {};
    const project = { scope, digest: file?.digest ?? null };
    if (!this.differsFromStored(stored, file)) return { project };
    const change = file ? 'loosens what is in force' : 'is deleted';
    const warning = `Standing: ${path} ${change}, which applies only once you accept it: standing project accept`;
    return { project, warning };
  }

  private readFile(path: string, scope: string): ProjectFile | Error | undefined {
    let key: string | undefined;
    try {
      const source = readProjectSource(path);
      if (source === null) return undefined;
      key = `${scope}\n${path}\n${source}`;
      const file = this.files.get(key) ?? parseProjectFile(source, scope, path);
      this.files.set(key, file);
      return file;
    } catch (error) {
      if (key) this.files.set(key, error as Error);
      return error as Error;
    }
  }

  private useLastValidFile(scope: string, { message }: Error): LocalProject {
    const stored = findProject(this.ledger.activeConfiguration.globalState, scope);
    const last = stored && listProjectFiles(stored).at(-1);
    const consequence = last ? 'its last valid version stays in force' : 'none of it applies';
    const warning = `Standing: the project file is invalid, so ${consequence}.\n${message}`;
    return { project: last && { scope, digest: last.digest }, warning };
  }

  private differsFromStored(project: Project, file: ProjectFile | undefined): boolean {
    return this.differences
      .getOrInsertComputed(project, () => new Map())
      .getOrInsertComputed(file?.digest, () => {
        const { added, removed } = compareWithProject(project, project.scope, file);
        return added.length + removed.length > 0;
      });
  }
}
