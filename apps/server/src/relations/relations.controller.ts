import { Body, Controller, Get, Param, Post, Query, Res } from '@nestjs/common';
import { ApiResponse } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import * as api from '#contract';
import { type Caller, CurrentCaller } from '../auth/caller.js';
import { Route } from '../auth/route.js';
import { LiteralNamesPipe } from '../ledger/literal-names.pipe.js';
import { AgentsService } from './agents.service.js';
import { BulkOverridesService } from './bulk-overrides.service.js';
import { OverridesService } from './overrides.service.js';

const access = ['agent', 'gateway', 'reviewer'] as const;

@Controller('v1')
export class RelationsController {
  constructor(
    private readonly agents: AgentsService,
    private readonly overrides: OverridesService,
    private readonly bulk: BulkOverridesService,
  ) {}

  @Get('agents')
  @Route('List root agents', api.createPageSchema(api.agentSummary), {
    access: ['gateway', 'reviewer'],
  })
  listAgents(
    @CurrentCaller() caller: Caller,
    @Query({ schema: api.agentsQuery }) query: api.AgentsQuery,
  ): Promise<api.Page<api.AgentSummary>> {
    return this.agents.listAgents(caller, query);
  }

  @Get('agents/:id')
  @Route("Read an agent's relations", api.agentView, { access })
  getAgent(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: api.agentId }) id: string,
    @Query({ schema: api.agentQuery, pipes: [LiteralNamesPipe] }) query: api.AgentQuery,
  ): Promise<api.AgentView> {
    return this.agents.getAgent(caller, id, query);
  }

  @Get('agents/:id/events')
  @Route("Read an agent's ledger", api.createPageSchema(api.eventView), { access })
  listEvents(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: api.agentId }) id: string,
    @Query({ schema: api.eventsQuery }) query: api.EventsQuery,
  ): Promise<api.Page<api.EventView>> {
    return this.agents.listEvents(caller, id, query);
  }

  @Get('agents/:id/sub-agents')
  @Route("List an agent's sub-agents", api.createPageSchema(api.subAgent), { access })
  listSubAgents(
    @CurrentCaller() caller: Caller,
    @Param('id', { schema: api.agentId }) id: string,
    @Query({ schema: api.subAgentsQuery }) query: api.SubAgentsQuery,
  ): Promise<api.Page<api.SubAgent>> {
    return this.agents.listSubAgents(caller, id, query);
  }

  @Post('overrides/bulk')
  @Route('Restore or suspend the agents that a filter matches', api.bulkOverrideReply, {
    access: ['reviewer'],
  })
  applyBulkOverride(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.bulkOverrideRequest }) request: api.BulkOverrideRequest,
  ): Promise<api.BulkOverrideReply> {
    return this.bulk.applyOverrides(caller, request);
  }

  @Post('overrides')
  @Route('Restore, narrow, suspend or revoke an agent', api.overrideReply, { access: ['reviewer'] })
  @ApiResponse({
    status: 202,
    description: 'Recorded, and still to be applied',
    standardSchema: api.overrideReply,
  })
  async applyOverride(
    @CurrentCaller() caller: Caller,
    @Body({ schema: api.overrideRequest }) request: api.OverrideRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<api.OverrideReply> {
    const result = await this.overrides.applyOverride(caller, request);
    if (result.status === 'pending') reply.status(202);
    return result;
  }
}
