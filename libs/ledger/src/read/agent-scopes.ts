const agentBatchSize = 200;

const refreshScopesSql = `
  WITH noted AS (
    INSERT INTO agent_scopes AS stored
    SELECT id, version,
      ARRAY(SELECT DISTINCT unnest(due.scopes || since.scopes)),
      ARRAY(SELECT DISTINCT unnest(due.called_in || since.called_in))
    FROM (
      SELECT id, version, coalesce(seq, 0) AS seq, scopes, called_in
      FROM agents LEFT JOIN agent_scopes ON root = id AND root > $1
      WHERE id > $1 AND version > coalesce(seq, 0) ORDER BY id LIMIT ${agentBatchSize}
    ) due, LATERAL (
      SELECT array_agg(DISTINCT scope) AS scopes,
        array_agg(DISTINCT scope) FILTER (WHERE type = 'decision') AS called_in
      FROM ledger WHERE root = due.id AND seq > due.seq AND scope IS NOT NULL
    ) since
    ORDER BY id
    ON CONFLICT (root) DO UPDATE SET seq = greatest(stored.seq, excluded.seq),
      scopes = ARRAY(SELECT DISTINCT unnest(stored.scopes || excluded.scopes)),
      called_in = ARRAY(SELECT DISTINCT unnest(stored.called_in || excluded.called_in))
    RETURNING root
  )
  SELECT max(root) AS last FROM noted HAVING count(*) = ${agentBatchSize}`;

/** Updates `agent_scopes`. Readers call this, so that commits maintain one index less. */
export async function refreshAgentScopes(
  query: (sql: string, values: unknown[]) => Promise<{ last: string }[]>,
): Promise<void> {
  let cursor: string | undefined = '';
  while (cursor !== undefined) cursor = (await query(refreshScopesSql, [cursor]))[0]?.last;
}
