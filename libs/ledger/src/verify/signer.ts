import type { Signing } from '#contract';
import { genesisHash, type LedgerRow, computeEventHash } from '../chain.js';
import type { Checkpoint, SignedHead, SigningKey } from './checkpoint.js';
import { HeadsDigest, readHeader, serializeCheckpoint, verifyCheckpoints } from './checkpoint.js';
import type { CheckpointStore } from './checkpoint-store.js';
import { beginSnapshotSql, connectReader, readBatches, type Snapshot } from '../read/reader.js';
import { ReplicationWaitMonitor, awaitReplicationSql } from '../write/replication.js';
import { IntegrityErrorList } from './chain-verifier.js';

const signingLock = 0x5349474e; // "SIGN"

interface ChainHeadsRow {
  root: string;
  version: number | null;
  stored_hash: string | null;
  seq: number | null;
  hash: string | null;
  base: SignedHead | null;
}

const chainHeadsSql = `
  SELECT root, version, stored_hash, seq, hash,
    CASE WHEN seq IS NULL THEN (
      SELECT json_build_object('seq', seq, 'hash', document->>'hash') FROM bases WHERE root = stored.root
    ) END AS base
  FROM (SELECT id AS root, version, hash AS stored_hash FROM agents) stored
  FULL JOIN (SELECT root, seq, hash FROM signed_heads WHERE public_key = $1) signed USING (root)
  ORDER BY root`;

const unsignedEventsSql = `
  SELECT link.* FROM unnest($1::text[], $2::bigint[]) AS signed (root, seq), LATERAL (
    SELECT root, seq, text_digest, body::text, hash FROM ledger
    WHERE root = signed.root AND seq > signed.seq ORDER BY seq
  ) link`;

const upsertHeadsSql = `
  INSERT INTO signed_heads SELECT $1, * FROM unnest($2::text[], $3::bigint[], $4::text[])
  ON CONFLICT (public_key, root) DO UPDATE SET seq = excluded.seq, hash = excluded.hash`;

/**
 * Signs every chain's head. A chain that does not extend its last signed head keeps that head, so
 * that the rewrite stays detectable while other chains advance.
 */
export async function signCheckpoint(
  databaseUrl: string,
  store: CheckpointStore,
): Promise<Signing> {
  await using client = await connectReader(databaseUrl);
  // Locked before the snapshot, so that each replica sees the previous checkpoint.
  await client.query('SELECT pg_advisory_lock($1)', [signingLock]);
  const savedCheckpoint = store.loadCheckpoint();
  await client.query(beginSnapshotSql);
  const header = await readHeader(client, store, savedCheckpoint);
  const fault = verifyCheckpoints(header);
  if (fault) return createFailure(fault);
  const result = await signNextCheckpoint(header.newest, client, store.key);
  if (!result.checkpoint) return result;
  await client.query('COMMIT');
  if (result.checkpoint.number === savedCheckpoint?.number) return result;
  // A saved checkpoint that a failover lost would be reported as tampering permanently.
  const replicationMonitor = new ReplicationWaitMonitor();
  replicationMonitor.watch(client);
  await replicationMonitor.runChecked(() => client.query(awaitReplicationSql));
  store.saveCheckpoint(result.checkpoint);
  return result;
}

const createFailure = (fault: string): Signing => ({
  checkpoint: null,
  faults: [{ agent_id: null, seq: null, fault }],
});

async function signNextCheckpoint(
  last: Checkpoint | null,
  snapshot: Snapshot,
  key: SigningKey,
): Promise<Signing> {
  const [before, after, faults] = [new HeadsDigest(), new HeadsDigest(), new IntegrityErrorList()];
  for await (const chains of readBatches<ChainHeadsRow>(snapshot, chainHeadsSql, [key.publicKey])) {
    const advanced = await verifyNewEvents(snapshot, chains, faults);
    for (const chain of chains) {
      const old = chain.seq === null ? undefined : getSignedHead(chain);
      const head = advanced.get(chain.root) ?? old;
      if (old) before.add(chain.root, old);
      if (head) after.add(chain.root, head);
    }
    if (advanced.size === 0) continue;
    const [roots, heads] = [[...advanced.keys()], [...advanced.values()]];
    const columns = [roots, heads.map(({ seq }) => seq), heads.map(({ hash }) => hash)];
    await snapshot.query(upsertHeadsSql, [key.publicKey, ...columns]);
  }
  const fault = before.verifyAgainst(last);
  if (fault) return createFailure(fault);
  if (last?.events === after.events) return { checkpoint: last, faults: faults.items };

  const unsigned = {
    number: (last?.number ?? 0) + 1,
    at: new Date().toISOString(),
    events: after.events,
    heads_digest: after.end(),
    public_key: key.publicKey,
  };
  const checkpoint = { ...unsigned, signature: key.sign(serializeCheckpoint(unsigned)) };
  const row = [key.publicKey, checkpoint.number, checkpoint];
  await snapshot.query('INSERT INTO checkpoints VALUES ($1, $2, $3)', row);
  return { checkpoint, faults: faults.items };
}

/** A new key starts from the archive snapshot, whose signature `ChainVerifier` checks. */
const getSignedHead = ({ seq, hash, base }: ChainHeadsRow): SignedHead =>
  base ?? { seq: seq ?? 0, hash: hash ?? genesisHash };

/** Returns the new head of each changed chain whose new events link to its signed head. */
async function verifyNewEvents(
  snapshot: Snapshot,
  chains: ChainHeadsRow[],
  faults: IntegrityErrorList,
): Promise<Map<string, SignedHead>> {
  const changed = chains.filter(
    (chain) => chain.version !== chain.seq || chain.stored_hash !== chain.hash,
  );
  const heads = new Map(changed.map((chain) => [chain.root, getSignedHead(chain)]));
  if (changed.length === 0) return heads;
  const from = [[...heads.keys()], [...heads.values()].map(({ seq }) => seq)];
  for await (const rows of readBatches<LedgerRow>(snapshot, unsignedEventsSql, from)) {
    for (const { root, seq, text_digest, body, hash } of rows) {
      const head = heads.get(root);
      const isLinked =
        head?.seq === seq - 1 && hash === computeEventHash(head.hash, text_digest, body);
      if (isLinked) heads.set(root, { seq, hash });
      else heads.delete(root);
    }
  }
  for (const { root, version, stored_hash, seq } of changed) {
    const head = heads.get(root);
    if (head?.seq === version && head.hash === stored_hash) continue;
    heads.delete(root);
    faults.add({ agent_id: root, seq, fault: 'the chain does not extend the last checkpoint' });
  }
  return heads;
}
