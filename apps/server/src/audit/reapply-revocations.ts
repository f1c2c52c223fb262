import { getRootAgentId } from '#kernel';
import { LedgerDatabase, LedgerWriter, newId } from '#ledger';
import { loadPolicy } from '#policy';
import { createReasonPayload } from '../ledger/ledger.service.js';
import { createPoolConfig } from '../platform/database/connection.js';
import { migrateDatabase } from '../platform/database/migrate.js';
import {
  type AgentRestriction,
  deleteConsoleSessions,
  readRevocations,
  type Revocations,
  revokeKeys,
} from './revocations.repository.js';

const by = { key_id: 'restore', name: 'standing restore' };

/** Applies to a restored backup those of `latest` that it lacks, and returns them. */
export async function reapplyRevocations(
  databaseUrl: string,
  latest: Revocations,
): Promise<Revocations> {
  // The writer needs the current schema, and the backup may be from an earlier release.
  await migrateDatabase(databaseUrl, { hasJobs: false });
  const restoredIds = new Set(
    (await readRevocations(databaseUrl)).agents.map(({ factId }) => factId),
  );
  const missing = latest.agents.filter(({ factId }) => !restoredIds.has(factId));
  // One suspension stands for all the breaches of a scope.
  const groups = Map.groupBy(missing, ({ action, agent_id, scope }) =>
    JSON.stringify([action, agent_id, scope]),
  );
  const agents = groups
    .values()
    .map(([first]) => first!)
    .toArray();
  await recordOverrides(databaseUrl, agents);
  // A session may have been signed out since the backup.
  await deleteConsoleSessions(databaseUrl);
  return { keys: await revokeKeys(databaseUrl, latest.keys), agents };
}

async function recordOverrides(databaseUrl: string, agents: AgentRestriction[]): Promise<void> {
  const store = new LedgerDatabase(createPoolConfig(databaseUrl), () => undefined);
  const writer = new LedgerWriter(store, loadPolicy('balanced'), () => undefined);
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(() => writer.close());
  for (const { action, agent_id, scope } of agents) {
    const command = { type: 'override', id: newId(), action, agent_id, scope, by } as const;
    const reason = createReasonPayload('In force in the database that a backup replaced.');
    await writer.write({
      root: getRootAgentId(agent_id),
      id: command.id,
      execute: (context) => context.record(command, reason),
    });
  }
}
