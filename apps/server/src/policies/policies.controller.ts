import { Body, Controller, Get, Param, Post, Query } from '@nestjs/common';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { PoliciesService } from './policies.service.js';
import { SuggestionsService } from './suggestions.service.js';

@Controller('v1/policies')
export class PoliciesController {
  constructor(
    private readonly policies: PoliciesService,
    private readonly suggestions: SuggestionsService,
  ) {}

  @Get()
  @Route('List the stored policies', api.createPageSchema(api.policySummary), {
    access: ['reviewer'],
  })
  listPolicies(
    @Query({ schema: api.policiesQuery }) query: api.PoliciesQuery,
  ): Promise<api.Page<api.PolicySummary>> {
    return this.policies.listPolicies(query);
  }

  @Get('suggestions')
  @Route('Propose rules from the answers that people gave', api.ruleSuggestions, {
    access: ['reviewer'],
  })
  listSuggestions(@CurrentCaller() caller: Caller): Promise<api.RuleSuggestions> {
    return this.suggestions.listSuggestions(caller);
  }

  @Get(':name')
  @Route('Read a policy by its label or digest, or "current"', api.policyView, {
    access: ['reviewer'],
  })
  getPolicy(@Param('name', { schema: api.policyName }) name: string): Promise<api.PolicyView> {
    return this.policies.getPolicy(name);
  }

  @Post('check')
  @Route("Find a policy's faults", api.policyCheck, { access: ['reviewer'] })
  validatePolicy(@Body({ schema: api.policySource }) request: api.PolicySource): api.PolicyCheck {
    return this.policies.validatePolicy(request);
  }

  @Post('switch')
  @Route('Put a policy in force on every replica', api.switchReply, { access: [] })
  switchPolicy(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.switchRequest }) request: api.SwitchRequest,
  ): Promise<api.SwitchReply> {
    return this.policies.switchPolicy(caller, request);
  }
}
