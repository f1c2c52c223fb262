import Big from 'big.js';
import { decodeInteger } from '../numbers.js';

/** The declared fields of one call. Null if the window's `when` failed for it. */
export type ItemFields = Record<string, unknown> | null;

export interface WindowItem {
  decisionId: string;
  at: number;
  fields: ItemFields;
}

/** No value lowers a sum. A number in a string counts, since a tool may read it as one. */
function toAmount(value: unknown): number {
  const amount = Number(
    typeof value === 'object' || typeof value === 'boolean' ? decodeInteger(value) : value,
  );
  return amount > 0 && amount < Infinity ? amount : 0;
}

/** The count and the sums of a set of items. */
export class WindowTotals {
  count = 0;
  failureCount = 0;
  private sums = new Map<string, Big>();

  add({ fields }: WindowItem, sign: 1 | -1 = 1): void {
    this.count += sign;
    if (!fields) this.failureCount += sign;
    for (const name in fields) {
      const amount = toAmount(fields[name]);
      if (amount > 0) this.sums.set(name, new Big(amount * sign).plus(this.sums.get(name) ?? 0));
    }
  }

  getSum(field: string): number {
    return this.sums.get(field)?.toNumber() ?? 0;
  }

  clone(): WindowTotals {
    return Object.assign(new WindowTotals(), this, { sums: new Map(this.sums) });
  }
}

/** One window's items for one agent, session or principal. Each operation takes amortized constant time. */
export class WindowLog {
  readonly totals = new WindowTotals();
  /** By decision id, oldest first. */
  readonly items = new Map<string, WindowItem>();
  /** A queue, because restarting an iteration of `items` would revisit its deleted slots. */
  private queue: WindowItem[] = [];
  private queueStart = 0;

  constructor(private readonly durationMs: number) {}

  add(item: WindowItem): void {
    if (this.items.has(item.decisionId)) return;
    this.removeExpired(item.at);
    this.items.set(item.decisionId, item);
    this.queue.push(item);
    this.totals.add(item);
  }

  remove(decisionId: string): void {
    const item = this.items.get(decisionId);
    if (!item) return;
    this.items.delete(decisionId);
    this.totals.add(item, -1);
  }

  /** Oldest first. */
  listNewest(count: number): WindowItem[] {
    const newest: WindowItem[] = [];
    for (
      let index = this.queue.length - 1;
      index >= this.queueStart && newest.length < count;
      index -= 1
    ) {
      const item = this.queue[index]!;
      if (this.items.get(item.decisionId) === item) newest.push(item);
    }
    return newest.reverse();
  }

  removeExpired(now: number): void {
    for (let item; (item = this.queue[this.queueStart]) && item.at + this.durationMs <= now;) {
      if (this.items.get(item.decisionId) === item) this.remove(item.decisionId);
      this.queueStart += 1;
    }
    if (this.queueStart * 2 <= this.queue.length) return;
    this.queue = this.queue.slice(this.queueStart);
    this.queueStart = 0;
  }
}
