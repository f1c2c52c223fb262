import { Injectable } from '@nestjs/common';
import { formatIsoTime } from '#common/text';
import type * as api from '#contract';
import { type AgentState, getRootAgentId, isRevoked } from '#kernel';
import { toChainHead } from '#ledger';
import { type Caller, requireAgent, requireScope } from '../auth/caller.js';
import { EventsRepository } from '../ledger/events.repository.js';
import { HttpError } from '../platform/http/http-error.js';
import { toPage } from '../platform/http/pagination.js';
import { AgentsRepository } from './agents.repository.js';
import { toAgentResponse, toAgentSummary } from './agents.responses.js';

@Injectable()
export class AgentsService {
  constructor(
    private readonly events: EventsRepository,
    private readonly repository: AgentsRepository,
  ) {}

  async listAgents(caller: Caller, query: api.AgentsQuery): Promise<api.Page<api.AgentSummary>> {
    const rows = await this.repository.listRootAgents(query, caller.scopes);
    return toPage(rows, query.limit, (row) =>
      toAgentSummary(row.id, toChainHead(row).state, caller),
    );
  }

  async listSubAgents(
    caller: Caller,
    agentId: string,
    query: api.SubAgentsQuery,
  ): Promise<api.Page<api.SubAgent>> {
    const { facts } = await this.loadState(caller, agentId);
    const rows = await this.repository.listSubAgents(agentId, query, caller.scopes);
    return toPage(rows, query.limit, ({ id, at }) => ({
      agent_id: id,
      last_event_at: formatIsoTime(at),
      revoked: isRevoked(facts, id),
    }));
  }

  async getAgent(caller: Caller, agentId: string, query: api.AgentQuery): Promise<api.AgentView> {
    if (query.scope !== undefined) requireScope(caller, query.scope);
    return toAgentResponse(agentId, await this.loadState(caller, agentId), query, caller);
  }

  async listEvents(
    caller: Caller,
    agentId: string,
    query: api.EventsQuery,
  ): Promise<api.Page<api.EventView>> {
    await this.loadState(caller, agentId);
    return this.events.listAgentEvents(agentId, query, caller.scopes);
  }

  countAgents(caller: Caller): Promise<api.Status['agents']> {
    return this.repository.countAgents(caller);
  }

  private async loadState(caller: Caller, agentId: string): Promise<AgentState> {
    requireAgent(caller, agentId);
    const root = getRootAgentId(agentId);
    const agent = await this.repository.findAgent(root);
    if (!agent) throw new HttpError(404, `No agent named ${root} has made a call.`);
    return toChainHead(agent).state;
  }
}
