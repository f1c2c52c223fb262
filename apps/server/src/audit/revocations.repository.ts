// Runs while the service is stopped, so it takes a database URL and is no Nest provider.
import { connectReader, readBatches, toChainHead, withSnapshot } from '#ledger';

export interface RevokedKey {
  id: string;
  name: string;
  revoked_at: Date;
}

/** An open revocation or breach, as the override that has the same effect. */
export interface AgentRestriction {
  factId: string;
  action: 'revoke' | 'suspend';
  agent_id: string;
  scope: string;
}

export interface Revocations {
  keys: RevokedKey[];
  agents: AgentRestriction[];
}

const revokedKeysSql = 'SELECT id, name, revoked_at FROM keys WHERE revoked_at IS NOT NULL';
const agentsSql = 'SELECT id, version, at, hash, facts FROM agents';

const revokeKeysSql = `
  UPDATE keys SET revoked_at = revoked.at
  FROM unnest($1::uuid[], $2::timestamptz[]) AS revoked (id, at)
  WHERE keys.id = revoked.id AND revoked_at IS NULL
  RETURNING keys.id, name, revoked_at`;

export const readRevocations = (databaseUrl: string): Promise<Revocations> =>
  withSnapshot(databaseUrl, async (snapshot) => {
    const { rows: keys } = await snapshot.query<RevokedKey>(revokedKeysSql);
    const agents: AgentRestriction[] = [];
    for await (const rows of readBatches<Parameters<typeof toChainHead>[0]>(snapshot, agentsSql)) {
      for (const row of rows) {
        const { revocations, breaches } = toChainHead(row).state.facts;
        for (const { id, path, scope } of revocations)
          agents.push({ factId: id, action: 'revoke', agent_id: path, scope });
        for (const { id, scope } of breaches)
          agents.push({ factId: id, action: 'suspend', agent_id: row.id, scope });
      }
    }
    return { keys, agents };
  });

/** Returns those of `keys` that were valid. */
export async function revokeKeys(databaseUrl: string, keys: RevokedKey[]): Promise<RevokedKey[]> {
  await using client = await connectReader(databaseUrl);
  const values = [keys.map(({ id }) => id), keys.map(({ revoked_at }) => revoked_at)];
  return (await client.query<RevokedKey>(revokeKeysSql, values)).rows;
}

export async function deleteConsoleSessions(databaseUrl: string): Promise<void> {
  await using client = await connectReader(databaseUrl);
  await client.query('DELETE FROM console_passes');
}
