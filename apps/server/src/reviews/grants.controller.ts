import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralNamesPipe } from '../ledger/literal-names.pipe.js';
import { GrantsService } from './grants.service.js';

@Controller('v1/grants')
export class GrantsController {
  constructor(private readonly grants: GrantsService) {}

  @Post()
  @Route('Let one guard rule pass in one scope, for a time', api.grantView, {
    access: ['reviewer'],
    status: 201,
  })
  createGrant(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.grantRequest, pipes: [LiteralNamesPipe] }) request: api.GrantRequest,
  ): Promise<api.GrantView> {
    return this.grants.createGrant(caller, request);
  }

  @Get()
  @Route('List the live grants', api.createPageSchema(api.grantView), { access: ['reviewer'] })
  listGrants(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.grantsQuery, pipes: [LiteralNamesPipe] }) query: api.GrantsQuery,
  ): Promise<api.Page<api.GrantView>> {
    return this.grants.listGrants(caller, query);
  }

  @Delete(':id')
  @Route('End a grant', api.grantView, { access: ['reviewer'] })
  endGrant(@CurrentCaller() caller: Caller, @Param('id') id: string): Promise<api.GrantView> {
    return this.grants.endGrant(caller, id);
  }
}
