import { Body, Controller, Delete, Param, Post } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralNamesPipe } from '../ledger/literal-names.pipe.js';
import { DelegationsService } from './delegations.service.js';

const access = ['agent', 'reviewer'] as const;

@Controller('v1/delegations')
export class DelegationsController {
  constructor(private readonly delegations: DelegationsService) {}

  @Post()
  @Route('Bound an agent by tools, scopes and time', api.delegationView, { access, status: 201 })
  createDelegation(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.delegationRequest, pipes: [LiteralNamesPipe] })
    request: api.DelegationRequest,
  ): Promise<api.DelegationView> {
    return this.delegations.createDelegation(caller, request);
  }

  @Delete(':id')
  @Route("Lift a delegation's bounds", api.delegationView, { access })
  endDelegation(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: api.recordId }) id: string,
  ): Promise<api.DelegationView> {
    return this.delegations.endDelegation(caller, id);
  }
}
