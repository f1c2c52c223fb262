import { Body, Controller, Get, Param, Post } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { OutcomesService } from './outcomes.service.js';

@Controller('v1')
export class OutcomesController {
  constructor(private readonly outcomes: OutcomesService) {}

  @Post('outcomes')
  @Route('Record what became of a call', api.outcomeReply, {
    access: ['agent', 'gateway', 'reviewer'],
  })
  recordOutcome(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.outcomeRequest }) request: api.OutcomeRequest,
  ): Promise<api.OutcomeReply> {
    return this.outcomes.recordOutcome(caller, request);
  }

  @Get('decisions/:id/check')
  @Route('Whether a call that was decided may run now', api.decisionCheck, {
    access: ['agent', 'gateway', 'reviewer'],
  })
  checkDecision(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<api.DecisionCheck> {
    return this.outcomes.checkDecision(caller, id);
  }
}
