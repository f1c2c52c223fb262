import type { ArchiveSnapshot } from './archive-snapshot.js';
import { eventColumns, type LedgerRow } from '../chain.js';
import type { SignedHead } from './checkpoint.js';
import type { DerivedColumns, StoredHead } from '../head.js';
import { readBatches, readLedger, type Snapshot } from '../read/reader.js';

/** A chain's stored head, signed head and archive snapshot. */
export interface ChainHeads {
  root: string;
  stored: (StoredHead & DerivedColumns) | null;
  signed: SignedHead | null;
  base?: ArchiveSnapshot | null;
}

export interface StoredPolicy {
  digest: string;
  label: string;
  document: string;
}

/** Verification input: the policies, then each chain followed by its events. */
export type LedgerEntry = { policy: StoredPolicy } | { chain: ChainHeads } | { event: LedgerRow };

export async function readPolicies(snapshot: Snapshot): Promise<{ policy: StoredPolicy }[]> {
  const sql = 'SELECT digest, label, document::text FROM policies';
  const { rows } = await snapshot.query<StoredPolicy>(sql);
  return rows.map((policy) => ({ policy }));
}

const chainHeadsSql = `
  SELECT root, stored, signed, document AS base
  FROM (SELECT id AS root, to_json(agents) AS stored FROM agents) agents
  FULL JOIN (
    SELECT root, json_build_object('seq', seq, 'hash', hash) AS signed
    FROM signed_heads WHERE public_key = $1
  ) heads USING (root)
  FULL JOIN bases USING (root)
  ORDER BY root`;

const entriesMax = 1_000;

/** PostgreSQL's "C" collation, which differs from JavaScript's UTF-16 order. */
const isBeforeInByteOrder = (left: string, right: string): boolean =>
  Buffer.compare(Buffer.from(left), Buffer.from(right)) < 0;

async function* flattenBatches<Row>(batches: AsyncIterable<Row[]>): AsyncGenerator<Row, undefined> {
  for await (const rows of batches) yield* rows;
}

export async function* readEntries(
  snapshot: Snapshot,
  publicKey: string,
): AsyncGenerator<LedgerEntry[]> {
  yield await readPolicies(snapshot);
  const chains = flattenBatches(readBatches<ChainHeads>(snapshot, chainHeadsSql, [publicKey]));
  const readNextChain = async (): Promise<ChainHeads | undefined> => (await chains.next()).value;
  let chain = await readNextChain();
  let root: string | undefined;
  for await (const rows of readLedger(snapshot, eventColumns)) {
    const entries: LedgerEntry[] = [];
    for (const event of rows) {
      if (event.root !== root) {
        root = event.root;
        for (; chain && isBeforeInByteOrder(chain.root, root); chain = await readNextChain()) {
          if (entries.push({ chain }) > entriesMax) yield entries.splice(0);
        }
        const isStored = chain?.root === root;
        entries.push({ chain: isStored ? chain! : { root, stored: null, signed: null } });
        if (isStored) chain = await readNextChain();
      }
      entries.push({ event });
    }
    yield entries;
  }
  for (; chain; chain = await readNextChain()) yield [{ chain }];
}
