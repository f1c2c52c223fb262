import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralAgentIdPipe } from '../ledger/literal-names.pipe.js';
import { slicePage } from '../platform/http/pagination.js';
import { RestrictionsService } from './restrictions.service.js';

@Controller('v1/restrictions')
export class RestrictionsController {
  constructor(private readonly restrictions: RestrictionsService) {}

  @Post()
  @Route('Forbid an action in a scope', api.restrictionView, { access: ['reviewer'], status: 201 })
  addRestriction(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.restrictionRequest, pipes: [LiteralAgentIdPipe] })
    request: api.RestrictionRequest,
  ): Promise<api.RestrictionView> {
    return this.restrictions.addRestriction(caller, request);
  }

  @Get()
  @Route('List the active restrictions', api.createPageSchema(api.restrictionView), {
    access: ['agent', 'gateway', 'reviewer'],
  })
  async listRestrictions(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.restrictionsQuery }) query: api.RestrictionsQuery,
  ): Promise<api.Page<api.RestrictionView>> {
    return slicePage(await this.restrictions.listRestrictions(caller, query), query);
  }

  @Delete(':id')
  @Route('Remove an explicit restriction', api.restrictionView, { access: ['reviewer'] })
  removeRestriction(
    @CurrentCaller() caller: Caller,
    @Param('id') id: string,
  ): Promise<api.RestrictionView> {
    return this.restrictions.removeRestriction(caller, id);
  }
}
