import { setTimeout } from 'node:timers/promises';
import { LRUCache } from 'lru-cache';
import { initialGlobalState, type LedgerEvent, type Policy, systemChainId } from '#kernel';
import { getRuleSet } from '#rules';
import { type CachedHead, ChainBatch, executeChains } from './batch.js';
import { ContextCache } from './context-cache.js';
import { emptyHead } from '../head.js';
import type { ActiveConfiguration, LedgerDatabase } from './store.js';
import { LedgerUnavailableError } from './queue-limiter.js';
import { type QueuedWrite, WriteQueue } from './write-queue.js';
import type { LedgerWrite, WriteResult } from '#engine';

const writerLimits = { cachedAgents: 20_000, failedAttempts: 3, retryDelayMs: 50 } as const;

/**
 * The only writer of the ledger. Writes that arrive during a commit are folded in memory and
 * committed together. No write resolves before the state that it read is confirmed as stored.
 */
export class LedgerWriter {
  /** Commits attempted. While it is unchanged, this writer has appended nothing. */
  commitCount = 0;
  private readonly queue = new WriteQueue((batch) =>
    this.commitBatch(batch).catch((cause) => this.handleFailure(batch, cause)),
  );
  // May be stale: the commit, or a reload, checks each head against the database.
  private readonly heads = new LRUCache<string, CachedHead>({ max: writerLimits.cachedAgents });
  private readonly contextCache = new ContextCache();
  /** May be stale. Each commit checks `globalState.version` and reloads on a mismatch. */
  activeConfiguration: ActiveConfiguration;

  constructor(
    private readonly store: LedgerDatabase,
    private readonly defaultPolicy: Policy,
    private readonly onCommitted: (event: LedgerEvent) => void,
  ) {
    this.activeConfiguration = { globalState: initialGlobalState, policy: defaultPolicy };
  }

  /** Loads the active configuration, which another replica may have changed. */
  async reload(): Promise<ActiveConfiguration> {
    const loaded = await this.store.loadConfiguration(this.defaultPolicy);
    const { policy } = this.activeConfiguration;
    // An unchanged policy keeps its object identity, which keys the compiled caches.
    if (loaded.policy.digest === policy.digest) loaded.policy = policy;
    return (this.activeConfiguration = loaded);
  }

  write(write: LedgerWrite): Promise<WriteResult> {
    return this.queue.add(write);
  }

  /** Waits until all commits, including those outside the ledger, would survive a failover. */
  awaitReplication(): Promise<void> {
    return this.store.awaitReplication().catch((cause: unknown) => {
      throw new LedgerUnavailableError('Replication of the change failed.', { cause });
    });
  }

  async close(): Promise<void> {
    await this.queue.waitUntilDrained();
    await this.store.close();
  }

  /** Finishes the writes that read a current state, and returns the others for a retry. */
  private async commitBatch(batch: QueuedWrite[]): Promise<QueuedWrite[]> {
    const configuration = this.activeConfiguration;
    const { chains, loaded } = await this.createChains(batch, configuration);
    const retryKeys = await this.loadReferencedEvents(batch, chains, configuration);
    await executeChains([...chains.values()], this.store);
    const appends = [...chains.values()].map(({ append }) => append);
    const written = appends.filter(({ rows }) => rows.length > 0);
    const unchanged = appends.filter(({ root, rows }) => rows.length === 0 && !loaded.has(root));
    // An empty commit still checks the global state, so no call reaches Jev under an old policy.
    const committed = await this.store
      .commit(written, { globalState: configuration.globalState, retryKeys, unchanged })
      .finally(() => {
        if (written.length > 0) this.commitCount += 1;
      });
    if (committed === 'outdated') {
      await this.reload();
      return batch;
    }
    const { current, retried } = committed;
    const committedAppends = written.filter(({ root }) => current.has(root));
    if (committedAppends.some(({ root }) => root === systemChainId)) await this.reload();
    for (const root of loaded) if (chains.get(root)!.append.rows.length === 0) current.add(root);
    for (const root of retried) current.delete(root);
    for (const [root, chain] of chains) {
      if (current.has(root)) this.heads.set(root, chain.confirm());
      else this.heads.delete(root);
    }
    for (const { events } of committedAppends) events.forEach(this.onCommitted);

    const confirmed = [...chains.values()].flatMap(({ root, executed }) =>
      current.has(root) ? executed : [],
    );
    // A commit replicates all earlier ones. Without it, a result could rest on unreplicated data.
    const hasResult = confirmed.some((each) => 'error' in each || each.result.event);
    if (committedAppends.length === 0 && hasResult) await this.store.awaitReplication();
    for (const each of confirmed) {
      if ('error' in each) each.queued.reject(each.error);
      else each.queued.resolve(each.result);
    }
    const toRetry = batch.filter(({ write }) => !current.has(write.root));
    for (const queued of toRetry) queued.mayBeRetry ||= retried.has(queued.write.root);
    return toRetry;
  }

  private async createChains(
    batch: QueuedWrite[],
    configuration: ActiveConfiguration,
  ): Promise<{ chains: Map<string, ChainBatch>; loaded: Set<string> }> {
    const writesByRoot = Map.groupBy(batch, ({ write }) => write.root);
    const loaded = new Set(writesByRoot.keys().filter((root) => !this.heads.has(root)));
    const stored = await this.store.loadHeads([...loaded]);
    const chains = new Map<string, ChainBatch>();
    for (const [root, writes] of writesByRoot) {
      const cached = this.heads.get(root) ?? {
        head: stored.get(root) ?? emptyHead,
        generation: this.contextCache.createGeneration(),
      };
      chains.set(root, new ChainBatch(root, writes, cached, this.contextCache, configuration));
    }
    return { chains, loaded };
  }

  /** Retries are rare, so idempotency keys are assumed unused. Returns the keys to check. */
  private async loadReferencedEvents(
    batch: QueuedWrite[],
    chains: Map<string, ChainBatch>,
    configuration: ActiveConfiguration,
  ): Promise<string[]> {
    const ids: string[] = [];
    const retryKeys: string[] = [];
    for (const { write, failureCount } of batch) {
      if (write.about) ids.push(...[write.about].flat());
      if (failureCount > 0) ids.push(write.id);
      if (write.idempotencyKey) retryKeys.push(write.idempotencyKey);
    }
    const shouldLoad = ids.length > 0 || batch.some(({ mayBeRetry }) => mayBeRetry);
    if (!shouldLoad) return retryKeys;
    // History windows read the call that an outcome or a review is about.
    const withPayloads = getRuleSet(configuration).windows.items.length > 0;
    for (const event of await this.store.loadReferencedEvents(ids, retryKeys, withPayloads))
      chains.get(event.root)?.append.addLoadedEvent(event.body, event.text);
    return [];
  }

  private async handleFailure(batch: QueuedWrite[], cause: unknown): Promise<QueuedWrite[]> {
    this.contextCache.logs.clear();
    for (const queued of batch) {
      this.heads.delete(queued.write.root);
      queued.failureCount += 1;
      if (queued.failureCount === writerLimits.failedAttempts) {
        queued.reject(new LedgerUnavailableError('The database is unavailable.', { cause }));
      }
    }
    await setTimeout(writerLimits.retryDelayMs);
    return batch.filter(({ failureCount }) => failureCount < writerLimits.failedAttempts);
  }
}
