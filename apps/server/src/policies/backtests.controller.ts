import { Body, Controller, Post, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { BacktestsService } from './backtests.service.js';

@Controller('v1/backtests')
export class BacktestsController {
  constructor(private readonly backtests: BacktestsService) {}

  @Post()
  @Route('Replay the ledger under another policy', api.backtestLine, { access: ['reviewer'] })
  async runBacktest(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.backtestRequest }) request: api.BacktestRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const lines = await this.backtests.streamBacktest(caller, request);
    await reply.type('application/x-ndjson').send(lines);
  }
}
