import { Body, Controller, Post } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { ProjectsService } from './projects.service.js';

@Controller('v1/projects')
export class ProjectsController {
  constructor(private readonly projects: ProjectsService) {}

  @Post('check')
  @Route('Compare a project file with what is in force', api.projectChanges, {
    access: ['reviewer'],
  })
  checkProject(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.projectRequest }) request: api.ProjectRequest,
  ): Promise<api.ProjectChanges> {
    return this.projects.checkProject(caller, request);
  }

  @Post('accept')
  @Route('Put exactly this project file in force', api.projectChanges, { access: ['reviewer'] })
  acceptProject(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.projectRequest }) request: api.ProjectRequest,
  ): Promise<api.ProjectChanges> {
    return this.projects.acceptProject(caller, request);
  }
}
