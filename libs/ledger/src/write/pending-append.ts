import { type ContextSource, ContextTransaction, MemoryContext } from '#context';
import { applyCommand, type WriteContext, type SaltedPayload } from '#engine';
import type { AgentState, Command, GlobalState, LedgerEvent, Policy } from '#kernel';
import { clampTime } from '#kernel';
import { type LedgerRow, toLedgerRow } from '../chain.js';
import type { ChainHead } from '../head.js';
import { newId } from '../ids.js';

/** One chain's uncommitted events in a batch. */
export class PendingAppend implements WriteContext {
  head: ChainHead;
  readonly rows: LedgerRow[] = [];
  readonly events: LedgerEvent[] = [];
  readonly now: number;
  readonly agentContext: ContextTransaction;
  /** The preloaded events, then the recorded ones. */
  readonly loadedEvents: LedgerEvent[] = [];
  private payloads: Map<string, string> | undefined;

  constructor(
    readonly root: string,
    readonly base: ChainHead,
    readonly policy: Policy,
    readonly globalState: GlobalState,
    private readonly contextSource: ContextSource = new MemoryContext(),
  ) {
    this.head = base;
    this.now = clampTime(base.state, Date.now());
    this.agentContext = new ContextTransaction(contextSource, this.now);
  }

  /** A new append on the same base, with the preloaded events and none of the recorded ones. */
  restart(): PendingAppend {
    const { root, base, policy, globalState, contextSource } = this;
    const append = new PendingAppend(root, base, policy, globalState, contextSource);
    append.loadedEvents.push(...this.loadedEvents.slice(0, -this.events.length || undefined));
    append.payloads = this.payloads;
    return append;
  }

  addLoadedEvent(event: LedgerEvent, payload: string | null): void {
    this.loadedEvents.push(event);
    if (payload !== null) (this.payloads ??= new Map()).set(event.id, payload);
  }

  readonly findPayload = ({ id }: LedgerEvent): string | undefined => this.payloads?.get(id);

  get state(): AgentState {
    return this.head.state;
  }

  getHistory(id: string): LedgerEvent[] {
    const first = this.loadedEvents.find((event) => event.id === id);
    if (!first) return [];
    return [first, ...this.loadedEvents.filter((event) => 'about' in event && event.about === id)];
  }

  findByIdempotencyKey(key: string): LedgerEvent | undefined {
    return this.loadedEvents.findLast((event) => 'retry' in event && event.retry?.key === key);
  }

  record(command: Command, payload?: SaltedPayload): LedgerEvent | undefined {
    const { now, policy, globalState, findPayload } = this;
    const applied = applyCommand(this.state, this.agentContext, command, payload, {
      now,
      policy,
      globalState,
      newId,
      findPayload,
    });
    const { state, events } = applied;
    let { hash } = this.head;
    for (const event of events) {
      const row = toLedgerRow(event, event.id === command.id ? applied.payload : undefined, hash);
      hash = row.hash;
      this.rows.push(row);
      this.events.push(event);
      this.loadedEvents.push(event);
    }
    this.head = { state, hash };
    return events.find(({ id }) => id === command.id);
  }
}
