import type { ContextReader } from '#context';
import type { Call } from '#kernel';
import type { CompiledWindow } from '../compile-rules.js';
import { consumeBudget } from '../expression/budget.js';
import { decodeIntegers } from '../numbers.js';
import { type Configuration, getRuleSet } from '../rule-set.js';
import type { Backfill } from './backfill.js';
import { getPartitionKey, PartitionLog, toTimedChange } from './partition-log.js';
import { type WindowItem, WindowLog, type WindowTotals } from './window-log.js';

const itemsMax = 1_000;

export interface HistorySource extends Configuration {
  context: ContextReader;
  now: number;
  backfill: Backfill | undefined;
  /** An earlier attempt of the call, which must not count against it. */
  supersedes: string | undefined;
}

interface WindowVariable {
  count: bigint;
  sum: Record<string, number>;
  readonly items: object[];
}

const itemVariables = new WeakMap<WindowItem, object>();

const toItemVariable = (item: WindowItem): object =>
  itemVariables.getOrInsertComputed(item, ({ at, fields }) => ({
    at: new Date(at),
    ...decodeIntegers(fields),
  }));

/** One window as a call sees it: the committed log, with the changes of the same batch. */
export class WindowSnapshot {
  private readonly log: WindowLog;
  private readonly totals: WindowTotals;
  private readonly added = new Map<string, WindowItem>();
  private readonly removedIds = new Set<string>();
  private variable: WindowVariable | undefined;

  constructor(
    private readonly window: CompiledWindow,
    call: Call,
    source: HistorySource,
  ) {
    const { context, now, backfill, supersedes } = source;
    const ruleSet = getRuleSet(source);
    const key = getPartitionKey(window.definition, call);
    const { log, uncommitted } = context.getLog({
      key,
      variant: ruleSet.windowsVersion,
      create: () => new PartitionLog(ruleSet, window.definition.per, backfill?.changes.get(key)),
    });
    const id = ruleSet.getWindowId(window);
    this.log = log?.getWindow(id) ?? new WindowLog(0);
    this.log.removeExpired(now);
    this.totals = this.log.totals.clone();
    for (const { call: decisionId, at, items, released } of uncommitted.map(toTimedChange)) {
      if (released?.windows.includes(id)) this.removeItem(released.call);
      if (items?.[id] !== undefined) this.addItem({ decisionId, at, fields: items[id] });
    }
    if (supersedes && ['allowed', 'clean'].includes(window.definition.status))
      this.removeItem(supersedes);
  }

  /** The value of `history.NAME`. Past `itemsMax`, only the rules that read `items` fail. */
  toVariable(): WindowVariable {
    return (this.variable ??= this.buildVariable());
  }

  private buildVariable(): WindowVariable {
    const { name, fields } = this.window;
    const { totals } = this;
    if (totals.failureCount > 0)
      throw new Error(
        `history.${name} has ${totals.failureCount} calls that it could not evaluate`,
      );
    const sum = Object.fromEntries(fields.map(([field]) => [field, totals.getSum(field)]));
    let items: object[] | undefined;
    const listItems = (): object[] => {
      if (totals.count > itemsMax)
        throw new Error(`history.${name}.items is over the limit of ${itemsMax} calls`);
      consumeBudget(totals.count);
      return this.listNewest(itemsMax).map(toItemVariable);
    };
    return {
      count: BigInt(totals.count),
      sum,
      get items() {
        return (items ??= listItems());
      },
    };
  }

  /** Oldest first. */
  listNewest(count: number): WindowItem[] {
    const committed = this.log
      .listNewest(count + this.removedIds.size)
      .filter(({ decisionId }) => !this.removedIds.has(decisionId));
    return [...committed, ...this.added.values()].slice(-count);
  }

  private findItem(id: string): WindowItem | undefined {
    return this.added.get(id) ?? (this.removedIds.has(id) ? undefined : this.log.items.get(id));
  }

  private addItem(item: WindowItem): void {
    if (this.findItem(item.decisionId)) return;
    this.added.set(item.decisionId, item);
    this.totals.add(item);
  }

  private removeItem(id: string): void {
    const item = this.findItem(id);
    if (!item) return;
    if (!this.added.delete(id)) this.removedIds.add(id);
    this.totals.add(item, -1);
  }
}
