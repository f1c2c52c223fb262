import type { BacktestProgress, BacktestResult } from '#contract';
import {
  evolveGlobalState,
  type GlobalEventBody,
  type GlobalState,
  initialGlobalState,
  isAgentId,
  type LedgerEvent,
  systemChainId,
} from '#kernel';
import { readArchiveSnapshots, readBatches, readLedger, type Snapshot } from '#ledger';
import { decodePolicy, type PolicyDocument } from '#policy';
import { Backtest, type BacktestOptions } from './backtest.js';
import { referencingEventTypes } from './chain-replay.js';

const progressIntervalMs = 200;

// The lock is transaction-scoped, so it is released if the replica crashes.
const beginBacktestSql = `
  SELECT pg_try_advisory_xact_lock(hashtextextended('standing.backtest', 0)) AS is_first,
    (SELECT coalesce(sum(version - coalesce(seq, 0)), 0)::bigint
      FROM agents LEFT JOIN bases ON root = id WHERE NOT starts_with(id, $1)) AS total,
    (SELECT json_agg(document) FROM policies) AS documents`;

// Sorted like the ledger scan, so that the two can be merge-joined.
const referencedEventsSql = `
  WITH cases AS MATERIALIZED (
    SELECT root, seq, last_seq FROM ledger JOIN (
      SELECT about AS id, max(seq) AS last_seq FROM ledger
      WHERE about IS NOT NULL AND type = ANY($1) GROUP BY about
    ) later USING (id)
  )
  SELECT * FROM cases ORDER BY root, seq`;

type BeginRow = { is_first: boolean; total: number; documents: PolicyDocument[] };
type Reference = { root: string; seq: number; last_seq: number };

async function* readReferences(snapshot: Snapshot): AsyncGenerator<Reference, undefined> {
  const batches = readBatches<Reference>(snapshot, referencedEventsSql, [referencingEventTypes]);
  for await (const batch of batches) yield* batch;
}

/** Every version of the global state, indexed by version. */
async function readGlobalStates(snapshot: Snapshot): Promise<GlobalState[]> {
  const states = [initialGlobalState];
  for await (const batch of readLedger(snapshot, ['body'], { root: systemChainId })) {
    for (const { seq, body } of batch)
      states[seq] = evolveGlobalState(
        states.at(-1)!,
        JSON.parse(body) as LedgerEvent<GlobalEventBody>,
      );
  }
  return states;
}

/** Backtests one `snapshot` of the ledger. Returns `busy` if any replica is running a backtest. */
export async function runBacktest(
  snapshot: Snapshot,
  options: BacktestOptions,
  onProgress: (progress: BacktestProgress) => void,
): Promise<BacktestResult | 'busy'> {
  const { rows } = await snapshot.query<BeginRow>(beginBacktestSql, [systemChainId]);
  const { is_first: hasLock, total, documents } = rows[0]!;
  if (!hasLock) return 'busy';
  const policies = documents.map((document) => decodePolicy(document));
  const backtest = new Backtest(options, policies, await readGlobalStates(snapshot));
  let reportedAt = 0;
  const reportProgress = (): void => {
    reportedAt = performance.now();
    onProgress({ type: 'progress', done: backtest.eventCount, total });
  };
  reportProgress();
  const references = readReferences(snapshot);
  let next = (await references.next()).value;
  for await (const batch of readLedger(
    snapshot,
    backtest.needsText ? ['body', 'text'] : ['body'],
  )) {
    const roots = new Set(batch.map(({ root }) => root));
    const archived = await readArchiveSnapshots(snapshot, [...roots]);
    for (const { root, seq, body, text } of batch) {
      const found = next?.seq === seq && next.root === root ? next : undefined;
      if (found) next = (await references.next()).value;
      if (!isAgentId(root)) continue;
      const event = JSON.parse(body) as LedgerEvent;
      backtest.addEvent({ event, text, lastSeq: found?.last_seq, archived: archived.get(root) });
    }
    if (performance.now() - reportedAt > progressIntervalMs) reportProgress();
  }
  reportProgress();
  return backtest.buildResult();
}
