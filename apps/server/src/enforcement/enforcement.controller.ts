import type { IncomingHttpHeaders } from 'node:http';
import { Body, Controller, Get, Headers, Param, Post, Query } from '@nestjs/common';
import { ApiBody } from '@nestjs/swagger';
import { z } from 'zod';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { validateRequest } from '../platform/http/schema.pipe.js';
import { DecideHandlerRegistry } from './decide-handler-registry.js';
import { EnforcementService } from './enforcement.service.js';
import { ExplanationsService } from './explanations.service.js';
import { StatsService } from './stats.service.js';

const decideBodySchema = z.toJSONSchema(z.union([api.decideRequest, api.taskRequest]), {
  io: 'input',
  target: 'openapi-3.0',
});

const compiledRequest = z.compile(api.decideRequest, { strict: true });

@Controller('v1')
export class EnforcementController {
  constructor(
    private readonly enforcement: EnforcementService,
    private readonly explanations: ExplanationsService,
    private readonly stats: StatsService,
    private readonly handlers: DecideHandlerRegistry,
  ) {}

  /** `registerDirectDecide` calls this method without Nest's pipeline. */
  @Post('decide')
  @Route('Decide a tool call, or a task', z.union([api.decision, api.taskDecision]), {
    access: ['agent', 'gateway'],
  })
  @ApiBody({ schema: decideBodySchema as object })
  decideCall(
    @CurrentCaller() caller: Caller,
    @Body() body: unknown,
    @Headers() headers: IncomingHttpHeaders,
  ): Promise<object> {
    const handler = this.handlers.findHandler(body);
    if (handler) return handler.decide(caller, body as object, headers);
    return this.enforcement.decide(caller, validateRequest(compiledRequest, body));
  }

  @Get('decisions/:id')
  @Route('Explain a decision', api.explanation, { access: ['agent', 'gateway', 'reviewer'] })
  explainDecision(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: api.identifier }) id: string,
  ): Promise<api.Explanation> {
    return this.explanations.explainDecision(caller, id);
  }

  @Get('stats')
  @Route('Decisions over time, their latency and their use of Jev', api.stats, {
    access: ['reviewer'],
  })
  getStats(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.statsQuery }) { period }: api.StatsQuery,
  ): Promise<api.Stats> {
    return this.stats.getStats(caller, period);
  }
}
