import { Body, Controller, Get, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralNamesPipe } from '../ledger/literal-names.pipe.js';
import { slicePage } from '../platform/http/pagination.js';
import { ShadowService } from './shadow.service.js';

@Controller('v1/shadow')
export class ShadowController {
  constructor(private readonly shadow: ShadowService) {}

  @Get()
  @Route('List where shadow mode is on', api.createPageSchema(api.shadowTarget), {
    access: ['reviewer'],
  })
  async listTargets(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.listQuery }) query: api.ListQuery,
  ): Promise<api.Page<api.ShadowTarget>> {
    return slicePage(await this.shadow.listTargets(caller), query);
  }

  @Post()
  @Route('Turn shadow mode on or off', api.shadowReply, { access: [] })
  setShadowMode(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.shadowRequest }) request: api.ShadowRequest,
  ): Promise<api.ShadowReply> {
    return this.shadow.setShadowMode(caller, request);
  }

  @Get('stops')
  @Route('List the calls that would have been stopped', api.createPageSchema(api.shadowStop), {
    access: ['reviewer'],
  })
  listStops(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.shadowStopsQuery, pipes: [LiteralNamesPipe] }) query: api.ShadowStopsQuery,
  ): Promise<api.Page<api.ShadowStop>> {
    return this.shadow.listStops(caller, query);
  }
}
