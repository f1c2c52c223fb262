// A log is a key with any number of entries. Its reader gets their fold, which is kept up to date.
import type { ContextEntry } from './entries.js';

export interface ContextLog {
  /** Called once for each committed entry, oldest first. */
  apply(entry: ContextEntry): void;
  /** The number of items that it holds in memory. */
  readonly size: number;
}

export interface LogRequest<Log extends ContextLog = ContextLog> {
  key: string;
  /** Identifies what `create` returns. A cached log of another variant is folded again. */
  variant: string;
  create(): Log;
}

export interface LogView<Log extends ContextLog> {
  /** Undefined if it is not loaded, in which case the work is repeated. */
  log: Log | undefined;
  /** The entries of this transaction, which `log` does not include yet. */
  uncommitted: readonly ContextEntry[];
}

/** Holds an entry for each erasure, since a fold cannot undo the entries that an erasure deletes. */
export const erasuresKey = 'erasures';
