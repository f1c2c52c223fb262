import { randomUUID } from 'node:crypto';
import type * as api from '#contract';
import { WebConsole } from './console.js';
import { fitResult } from './fit-result.js';
import { governTool, type GovernOptions } from './govern.js';
import { Projects } from './projects.js';
import { Restrictions } from './restrictions.js';
import { Reviews } from './reviews.js';
import { Sources } from './sources.js';
import { Notices } from './notices.js';
import { Delegations } from './delegations.js';
import { Policies } from './policies.js';
import { Ledger } from './ledger.js';
import { JevProxy } from './proxy.js';
import { Tasks } from './tasks.js';
import { Advice } from './advice.js';
import { ApiResource, type ClientOptions, Transport } from './transport.js';

const buildAgentPath = (agentId: string): string => `/v1/agents/${encodeURIComponent(agentId)}`;

export class StandingClient extends ApiResource {
  readonly reviews = new Reviews(this.transport);
  readonly projects = new Projects(this.transport);
  readonly restrictions = new Restrictions(this.transport);
  readonly sources = new Sources(this.transport);
  readonly notices = new Notices(this.transport);
  readonly delegations = new Delegations(this.transport);
  readonly policies = new Policies(this.transport);
  readonly ledger = new Ledger(this.transport);
  readonly proxy = new JevProxy(this.transport);
  readonly tasks = new Tasks(this.transport);
  readonly advice = new Advice(this.transport);
  readonly console = new WebConsole(this.transport);

  constructor(options: ClientOptions = {}) {
    super(new Transport(options));
  }

  /** Resolves for every verdict. Generates a missing `call_id`, so retries are idempotent. */
  decide(request: api.DecideRequest): Promise<api.Decision> {
    const body = { ...request, call_id: request.call_id ?? randomUUID() };
    return this.transport.send('POST', '/v1/decide', { body, isIdempotent: true });
  }

  /** Wraps `tool` to run only when allowed. Its first argument is the call's `input`. */
  govern<Args extends unknown[], Output>(
    tool: (...args: Args) => Output,
    options: GovernOptions,
  ): (...args: Args) => Promise<Awaited<Output>> {
    return governTool(this, tool, options);
  }

  instruct(body: api.InstructionRequest): Promise<api.InstructionReply> {
    return this.transport.send('POST', '/v1/instructions', { body, isIdempotent: true });
  }

  recordOutcome(request: api.OutcomeRequest): Promise<api.OutcomeReply> {
    const body = { ...request, result: fitResult(request.result) };
    return this.transport.send('POST', '/v1/outcomes', { body, isIdempotent: true });
  }

  postEvidence(request: api.EvidenceRequest): Promise<api.EvidenceReply> {
    const body = { ...request, evidence_id: request.evidence_id ?? randomUUID() };
    return this.transport.send('POST', '/v1/evidence', { body, isIdempotent: true });
  }

  explain(decisionId: string): Promise<api.Explanation> {
    return this.transport.send('GET', `/v1/decisions/${encodeURIComponent(decisionId)}`);
  }

  /** Rejects with status 503 if the service cannot decide calls. */
  checkHealth(): Promise<api.Health> {
    return this.transport.send('GET', '/v1/health');
  }

  status(): Promise<api.Status> {
    return this.transport.send('GET', '/v1/status');
  }

  agents(query: Partial<api.AgentsQuery> = {}): Promise<api.AgentSummary[]> {
    return this.transport.fetchAllPages('/v1/agents', query);
  }

  agent(agentId: string, query: api.AgentQuery = {}): Promise<api.AgentView> {
    return this.transport.send('GET', buildAgentPath(agentId), { query });
  }

  events(agentId: string, query: Partial<api.EventsQuery> = {}): Promise<api.Page<api.EventView>> {
    return this.transport.send('GET', `${buildAgentPath(agentId)}/events`, { query });
  }

  override(body: api.OverrideRequest): Promise<api.OverrideReply> {
    return this.transport.send('POST', '/v1/overrides', { body });
  }

  createKey(body: api.KeyRequest): Promise<api.NewKey> {
    return this.transport.send('POST', '/v1/keys', { body });
  }

  keys(): Promise<api.KeyView[]> {
    return this.transport.fetchAllPages('/v1/keys');
  }

  revokeKey(keyId: string): Promise<api.KeyView> {
    return this.transport.send('DELETE', `/v1/keys/${encodeURIComponent(keyId)}`);
  }
}
