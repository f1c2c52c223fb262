import { Body, Controller, Get, Post } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../../auth/caller.js';
import { Route } from '../../auth/route.js';
import { proxyRoles as access } from '../access.js';
import { ApiScope, CurrentScopedCaller, type ScopedCaller } from '../scoped-caller.js';
import { AdviceService } from './advice.service.js';

@Controller('v1')
export class AdviceController {
  constructor(private readonly advice: AdviceService) {}

  @Post('prune')
  @ApiScope()
  @Route('Compact a conversation against a goal', api.pruneReply, { access })
  pruneConversation(
    @CurrentScopedCaller() client: ScopedCaller,
    @Body({ schema: api.pruneRequest }) body: api.PruneRequest,
  ): Promise<api.PruneReply> {
    return this.advice.pruneConversation(client, body);
  }

  @Post('verify')
  @ApiScope()
  @Route('Check a statement against a context', api.verifyReply, { access })
  verifyStatement(
    @CurrentScopedCaller() client: ScopedCaller,
    @Body({ schema: api.verifyRequest }) body: api.VerifyRequest,
  ): Promise<api.VerifyReply> {
    return this.advice.verifyStatement(client, body);
  }

  @Post('route')
  @ApiScope()
  @Route('Choose the option that fits a query', api.routeReply, { access })
  routeQuery(
    @CurrentScopedCaller() client: ScopedCaller,
    @Body({ schema: api.routeRequest }) body: api.RouteRequest,
  ): Promise<api.RouteReply> {
    return this.advice.routeQuery(client, body);
  }

  @Post('classify')
  @ApiScope()
  @Route('Advise on a bounded decision', api.classifyReply, { access })
  classifyDecision(
    @CurrentScopedCaller() client: ScopedCaller,
    @Body({ schema: api.classifyRequest }) body: api.ClassifyRequest,
  ): Promise<api.ClassifyReply> {
    return this.advice.classifyDecision(client, body);
  }

  @Post('classify/routes')
  @Route('Record the route that was finally taken', api.routeTakenReply, { access })
  recordRoute(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.routeTakenRequest }) body: api.RouteTakenRequest,
  ): Promise<api.RouteTakenReply> {
    return this.advice.recordRoute(caller, body);
  }

  @Get('classify/report')
  @Route('How often "proceed" named another route than the one taken', api.routeReport, { access })
  getRouteReport(@CurrentCaller() caller: Caller): Promise<api.RouteReport> {
    return this.advice.getRouteReport(caller);
  }
}
