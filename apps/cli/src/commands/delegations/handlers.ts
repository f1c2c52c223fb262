import { escapeInvisible } from '#common/text';
import type { BulkOverrideRequest } from '#contract';
import { formatDelegation } from '../../event-format.js';
import { escapeLines, type OutputOptions, printResult } from '../../output.js';
import { requireAgent, withService } from '../../service-client.js';
import { formatBulkOverride } from './format.js';

interface Options extends OutputOptions {
  tools?: string[];
  scopes?: string[];
  seconds?: number;
  reason?: string;
  newAgent?: boolean;
}

export const createDelegation = withService(async (client, agentId: string, options: Options) => {
  const { tools, scopes, seconds, reason } = options;
  if (!options.newAgent) await requireAgent(client, agentId);
  const reply = await client.delegations.grant({
    agent_id: agentId,
    tools,
    scopes,
    seconds,
    reason,
  });
  const hint = `To lift it: standing lift ${reply.event_id}`;
  printResult(options, reply, () => escapeLines([formatDelegation(reply), hint]));
});

export const liftDelegation = withService(async (client, id: string, options: OutputOptions) => {
  const lifted = await client.delegations.lift(id);
  printResult(options, lifted, () => escapeInvisible(`Lifted: ${formatDelegation(lifted)}`));
});

interface BulkOptions extends OutputOptions, Omit<BulkOverrideRequest['filter'], 'agent_prefix'> {
  reason: string;
  agentPrefix?: string;
  lookedAt?: string;
  supervisor?: string;
  supervisionSeconds?: number;
  dryRun?: boolean;
}

export const applyBulkOverride = withService(
  async ({ delegations }, action: BulkOverrideRequest['action'], options: BulkOptions) => {
    const { reason, supervisor, scope, source, kind, model, since, until } = options;
    const reply = await delegations.overrideMany({
      action,
      reason,
      filter: { agent_prefix: options.agentPrefix, scope, source, kind, model, since, until },
      looked_at: options.lookedAt,
      supervisor,
      supervision_seconds: options.supervisionSeconds,
      dry_run: options.dryRun,
    });
    printResult(options, reply, () => formatBulkOverride(action, reply));
  },
);
