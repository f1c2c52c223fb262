import type { ContextEntry, ContextLog, ContextSource, LogRequest } from '#context';
import type { WriteResult } from '#engine';
import type { ChainHead } from '../head.js';
import type { ContextCache } from './context-cache.js';
import { logPageSize } from './context-rows.js';
import type { CachedLog } from './log-cache.js';
import { PendingAppend } from './pending-append.js';
import type { ActiveConfiguration, LedgerDatabase } from './store.js';
import type { QueuedWrite } from './write-queue.js';

/** A write whose result is returned once the state that it read is confirmed as stored. */
export type ExecutedWrite = { queued: QueuedWrite } & (
  { result: WriteResult } | { error: unknown }
);

export interface CachedHead {
  head: ChainHead;
  /** Selects the chain's entries in the `ContextCache`. */
  generation: number;
}

/** The writes of one chain in a batch. */
export class ChainBatch implements ContextSource {
  append: PendingAppend;
  executed: ExecutedWrite[] = [];
  /** The cache may evict an entry before the writes run again. */
  private loadedEntries: Map<string, readonly ContextEntry[]> | undefined;
  private loadedLogs: Map<string, CachedLog> | undefined;

  constructor(
    readonly root: string,
    readonly writes: QueuedWrite[],
    private readonly cached: CachedHead,
    private readonly cache: ContextCache,
    { policy, globalState }: ActiveConfiguration,
  ) {
    this.append = new PendingAppend(root, cached.head, policy, globalState, this);
  }

  findEntries(key: string): readonly ContextEntry[] | undefined {
    return this.loadedEntries?.get(key) ?? this.cache.find(this.cached.generation, key);
  }

  findLog({ key, variant }: LogRequest): ContextLog | undefined {
    const cached = this.findCurrentLog(key);
    return cached?.variant === variant ? cached.log : undefined;
  }

  /** Returns false if a write read context that is not loaded. */
  execute(): boolean {
    if (this.executed.length > 0) this.append = this.append.restart();
    this.executed = this.writes.map((queued) => executeWrite(queued, this.append));
    const { missingKeys, missingLogs } = this.append.agentContext;
    return missingKeys.size + missingLogs.size === 0;
  }

  addEntries(key: string, entries: readonly ContextEntry[]): void {
    (this.loadedEntries ??= new Map()).set(key, entries);
    this.cache.set(this.cached.generation, key, entries);
  }

  /** The log to which the next page of `request` is added. */
  openLog(request: LogRequest): CachedLog {
    const { key, variant } = request;
    const loaded = (this.loadedLogs ??= new Map<string, CachedLog>()).get(key);
    if (loaded?.variant === variant) return loaded;
    const opened = this.cache.logs.open(this.root, request, this.cached.head.state.version);
    this.loadedLogs.set(key, opened);
    return opened;
  }

  addLogPage(key: string, cached: CachedLog, entries: ContextEntry[]): void {
    if (entries.length < logPageSize) cached.generation = this.cached.generation;
    this.cache.logs.extend(this.root, key, cached, entries);
  }

  /** Call once the append is committed. Returns the chain's new head. */
  confirm(): CachedHead {
    const { head, agentContext } = this.append;
    for (const [key, entries] of agentContext.appended) {
      const cached = this.findCurrentLog(key);
      if (cached) this.cache.logs.extend(this.root, key, cached, entries);
    }
    return { head, generation: this.cache.apply(this.cached.generation, agentContext) };
  }

  private findCurrentLog(key: string): CachedLog | undefined {
    const cached = this.loadedLogs?.get(key) ?? this.cache.logs.find(this.root, key);
    return cached?.generation === this.cached.generation ? cached : undefined;
  }
}

/** Runs each chain's writes, and again after loading the context that they lacked. */
export async function executeChains(chains: ChainBatch[], store: LedgerDatabase): Promise<void> {
  while ((chains = chains.filter((chain) => !chain.execute())).length > 0) {
    await loadMissingKeys(chains, store);
    await loadMissingLogs(chains, store);
  }
}

async function loadMissingKeys(chains: ChainBatch[], store: LedgerDatabase): Promise<void> {
  const requests = chains.flatMap((chain) => {
    const { root, now, agentContext } = chain.append;
    return [...agentContext.missingKeys].map((key) => ({ chain, root, key, now }));
  });
  const loaded = await store.loadContext(requests);
  for (const [index, { chain, key }] of requests.entries()) chain.addEntries(key, loaded[index]!);
}

async function loadMissingLogs(chains: ChainBatch[], store: LedgerDatabase): Promise<void> {
  const requests = chains.flatMap((chain) => {
    const { root, now, agentContext } = chain.append;
    return [...agentContext.missingLogs].map(([key, request]) => {
      const cached = chain.openLog(request);
      return { chain, cached, root, key, now, lastSeq: cached.lastSeq };
    });
  });
  const pages = await store.loadLogs(requests);
  for (const [index, { chain, key, cached }] of requests.entries())
    chain.addLogPage(key, cached, pages[index]!);
}

function executeWrite(queued: QueuedWrite, append: PendingAppend): ExecutedWrite {
  const { write, failureCount } = queued;
  try {
    // A commit may have succeeded although its connection failed.
    const committedEvent = failureCount > 0 ? append.getHistory(write.id)[0] : undefined;
    const event = committedEvent ?? write.execute(append);
    return { queued, result: { event, state: append.state } };
  } catch (error) {
    return { queued, error };
  }
}
