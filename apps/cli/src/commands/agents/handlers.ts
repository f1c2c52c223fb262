import type { StandingClient } from '#client';
import type { AgentView } from '#contract';
import type { OverrideAction } from '#kernel';
import { type OutputOptions, printResult } from '../../output.js';
import { requireAgent, withService } from '../../service-client.js';
import { formatAgent, formatAgentTable, formatExplanation, formatOverride } from './format.js';

type ListOptions = OutputOptions & { suspended?: boolean; search?: string };

export const listAgents = withService(
  async (client, agentId: string | undefined, options: ListOptions) => {
    if (agentId !== undefined) {
      const agent = await client.agent(agentId);
      const { items } = await client.events(agentId, { order: 'desc', limit: 10 });
      return printResult(options, { ...agent, events: items.reverse() }, formatAgent);
    }
    const { suspended, search } = options;
    const condition = search ? 'matches' : suspended ? 'is suspended' : 'has made a call yet';
    printResult(options, await client.agents({ suspended, search }), (agents) =>
      agents.length > 0 ? formatAgentTable(agents) : `No agent ${condition}.`,
    );
  },
);

export const explainDecision = withService(async (client, id: string, options: OutputOptions) => {
  const explanation = await client.explain(id);
  const isWaiting = !options.json && (await client.reviews.get(id)).status === 'waiting';
  printResult(options, explanation, () => formatExplanation(explanation, isWaiting));
});

interface OverrideOptions extends OutputOptions {
  reason: string;
  scope?: string;
  tools?: string[];
  supervisor?: string;
  supervisionSeconds?: number;
  stateVersion?: number;
  newAgent?: boolean;
}

export const applyOverride = withService(
  async (client, action: OverrideAction, agentId: string, options: OverrideOptions) => {
    const { reason, tools, supervisor } = options;
    const before = options.newAgent ? undefined : await requireAgent(client, agentId);
    const scope = options.scope ?? (await inferScope(client, action, before));
    const reply = await client.override({
      agent_id: agentId,
      scope,
      action,
      reason,
      tools,
      supervisor,
      supervision_seconds: options.supervisionSeconds,
      state_version: options.stateVersion,
    });
    const after = await client.agent(agentId);
    printResult(options, reply, () =>
      formatOverride(reply, `${action} ${agentId}`, scope, after, before?.revocations),
    );
  },
);

async function inferScope(
  client: StandingClient,
  action: OverrideAction,
  agent?: AgentView,
): Promise<string> {
  // A revocation applies to all scopes; its `scope` only selects the restore that lifts it.
  if (action === 'revoke') return 'default';
  if (!agent) throw new Error('Name the scope with --scope.');
  const restrictions =
    action === 'suspend' ? [] : [...agent.breaches, ...agent.revocations, ...agent.limits];
  const candidates =
    restrictions.length > 0
      ? restrictions
      : (await client.events(agent.agent_id, { order: 'desc' })).items;
  const scopes = [...new Set(candidates.flatMap((item) => ('scope' in item && item.scope) || []))];
  if (scopes.length === 1) return scopes[0]!;
  const choices = scopes.length > 0 ? `: one of ${scopes.join(', ')}` : '';
  throw new Error(`Name the scope with --scope${choices}.`);
}
