import { Controller, Get } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { StatusService } from './status.service.js';

@Controller('v1')
export class StatusController {
  constructor(private readonly status: StatusService) {}

  @Get('health')
  @Route('Whether calls can be decided', api.health, { access: 'public' })
  checkHealth(): Promise<api.Health> {
    return this.status.checkHealth();
  }

  @Get('status')
  @Route('The policy, Jev, the agents and shadow mode', api.status, {
    access: ['agent', 'gateway', 'reviewer'],
  })
  getStatus(@CurrentCaller() caller: Caller): Promise<api.Status> {
    return this.status.getStatus(caller);
  }
}
