import type { ContextEntry, ContextLog } from '#context';
import type { Call, HistoryWindow } from '#kernel';
import type { RuleSet } from '../rule-set.js';
import { type ItemFields, WindowLog } from './window-log.js';

/** What one event changes in the windows of one agent, session or principal. It is stored. */
export interface HistoryChange {
  /** The id of a decision. */
  call: string;
  /** By window id, the fields with which it enters that window. */
  items?: Record<string, ItemFields>;
  /** A decision that leaves these windows. */
  released?: { call: string; windows: string[] };
}

export interface TimedChange extends HistoryChange {
  at: number;
}

/** Calls without a principal share one partition, so that omitting it escapes no limit. */
export function getPartitionKey({ per }: Pick<HistoryWindow, 'per'>, call?: Call): string {
  const id = { agent: '', session: call?.session_id, principal: call?.principal }[per] ?? '';
  return `history\n${per}\n${id}`;
}

export const toTimedChange = ({ at, value }: ContextEntry): TimedChange => ({
  ...(value as HistoryChange),
  at,
});

/** The windows of one partition. */
export class PartitionLog implements ContextLog {
  private readonly windows = new Map<string, WindowLog>();

  /** `backfill` has the changes from before some of the windows existed. */
  constructor(ruleSet: RuleSet, per: HistoryWindow['per'], backfill: TimedChange[] = []) {
    for (const window of ruleSet.windows.items)
      if (window.definition.per === per)
        this.windows.set(
          ruleSet.getWindowId(window),
          new WindowLog(window.definition.seconds * 1_000),
        );
    for (const change of backfill) this.applyChange(change);
  }

  get size(): number {
    return this.windows.values().reduce((sum, log) => sum + log.items.size, 0);
  }

  getWindow(id: string): WindowLog {
    return this.windows.get(id)!;
  }

  apply(entry: ContextEntry): void {
    this.applyChange(toTimedChange(entry));
  }

  private applyChange({ call: decisionId, at, items, released }: TimedChange): void {
    for (const [id, log] of this.windows) {
      if (released?.windows.includes(id)) log.remove(released.call);
      const fields = items?.[id];
      if (fields !== undefined) log.add({ decisionId, at, fields });
    }
  }
}
