import { Body, Controller, Ip, Post } from '@nestjs/common';
import { z } from 'zod';
import { type Caller, CurrentCaller } from '../../auth/caller.js';
import { Route } from '../../auth/route.js';
import { HttpError } from '../../platform/http/http-error.js';
import { HooksService } from './hooks.service.js';

const loopbackPattern = /^(?:(?:::ffff:)?127\.|::1$)/;

@Controller('v1/hooks')
export class HooksController {
  constructor(private readonly hooks: HooksService) {}

  @Post('claude')
  @Route(
    "Answer Claude Code's HTTP hook, from this machine",
    z.looseObject({}).describe("Claude Code's hook output"),
    { access: ['agent', 'gateway'] },
  )
  handleClaudeHook(
    @CurrentCaller() caller: Caller,
    @Ip() address: string,
    @Body() payload: unknown,
  ): Promise<object> {
    // Directories in `payload` are resolved on this machine's file system.
    if (!loopbackPattern.test(address)) {
      throw new HttpError(
        403,
        'This route is for its own machine. Elsewhere, use the command hook.',
      );
    }
    return this.hooks.handleClaudeHook(caller, payload);
  }
}
