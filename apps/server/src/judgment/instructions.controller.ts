import { Body, Controller, Post } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { InstructionsService } from './instructions.service.js';

@Controller('v1/instructions')
export class InstructionsController {
  constructor(private readonly instructions: InstructionsService) {}

  @Post()
  @Route("Add to a session's instructions", api.instructionReply, { access: ['agent', 'gateway'] })
  addInstruction(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.instructionRequest }) request: api.InstructionRequest,
  ): Promise<api.InstructionReply> {
    return this.instructions.addInstruction(caller, request);
  }
}
