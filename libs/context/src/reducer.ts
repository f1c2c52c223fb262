import type { Effect, PathAlias } from '#guard';
import type { DecisionEvent, LedgerEvent, Policy } from '#kernel';
import type { CallSignature } from './call.js';
import type { BoundedList } from './flow/bounded-list.js';
import type { CallOrigin } from './flow/origin.js';
import type { Creations } from './paths/creations.js';
import type { LocatedStatement } from './restrictions/statement.js';
import type { SeenSecret } from './secrets/seen.js';
import type { StagedFile } from './secrets/sink.js';
import type { ContextWriter } from './store/entries.js';

/** The fields of an event's stored payload that the context reads. */
export interface PayloadData {
  /** Of a decision. `workspace` is omitted if it equals `cwd`. */
  cwd?: string;
  workspace?: string;
  effects?: Effect[];
  signature?: CallSignature;
  /** See `CallSite`. */
  pushDirectories?: string[];
  aliases?: PathAlias[];
  /** The targets of its copies, moves and links. */
  copies?: string[];
  /** The written paths, if `effects` may not name them all. */
  writes?: string[];
  creations?: Creations;
  /** Of an outcome: the result says that the written file is new. */
  created?: true;
  /** The test files that it creates. */
  createdTests?: string[];
  origin?: CallOrigin;
  staged?: StagedFile[];
  /** Keyed digests of what a call, its result or an instruction held. */
  secrets?: BoundedList<SeenSecret>;
  sources?: BoundedList<string>;
  /** Of an outcome: by window digest, the fields that were computed with the tool's result. */
  history?: Record<string, Record<string, unknown> | null | false>;
  /** Of an instruction. */
  task?: string;
  /** The result of `parsePrompt(task)`, which is not stored. It is too slow to run within a write. */
  statements?: LocatedStatement[];
}

export interface ContextEvent {
  event: LedgerEvent;
  data: PayloadData;
  /** The decision that `event` is about, if any. */
  decision: DecisionEvent | undefined;
  policy: Policy;
}

export type ContextReducer = (context: ContextWriter, recorded: ContextEvent) => void;
