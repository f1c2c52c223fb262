import { Injectable } from '@nestjs/common';
import type { ProjectChanges, ProjectRequest } from '#contract';
import { findProject, type ProjectFile } from '#kernel';
import { parseProjectFile } from '#policy';
import { compareWithProject } from '#rules';
import { type Caller, requireScope, toActor } from '../auth/caller.js';
import { LedgerService } from '../ledger/ledger.service.js';
import { HttpError } from '../platform/http/http-error.js';

function parseRequest(caller: Caller, { scope, source }: ProjectRequest): ProjectFile | undefined {
  requireScope(caller, scope);
  try {
    return source === null ? undefined : parseProjectFile(source, scope);
  } catch (error) {
    throw new HttpError(400, (error as Error).message);
  }
}

@Injectable()
export class ProjectsService {
  constructor(private readonly ledger: LedgerService) {}

  async checkProject(caller: Caller, request: ProjectRequest): Promise<ProjectChanges> {
    const { scope } = request;
    const file = parseRequest(caller, request);
    const project = findProject((await this.ledger.reload()).globalState, scope);
    return { scope, ...compareWithProject(project, scope, file) };
  }

  async acceptProject(caller: Caller, request: ProjectRequest): Promise<ProjectChanges> {
    const { scope } = request;
    const file = parseRequest(caller, request);
    let changes!: ProjectChanges;
    await this.ledger.changeGlobalState((globalState) => {
      const project = findProject(globalState, scope);
      changes = { scope, ...compareWithProject(project, scope, file) };
      const isUnchanged = project?.accepted?.digest === file?.digest && !project?.pending.length;
      return isUnchanged
        ? undefined
        : { type: 'project_acceptance', project: { scope, file }, by: toActor(caller) };
    });
    await this.ledger.reload();
    return changes;
  }
}
