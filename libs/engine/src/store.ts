import type { ContextReader } from '#context';
import type { AgentState, Command, LedgerEvent, IdempotencyRecord, DecisionContext } from '#kernel';
import type { Configuration } from '#rules';
import type { SaltedPayload } from './salted-payload.js';

/** One root agent's current state, and the means to append to its chain. */
export interface WriteContext extends Readonly<DecisionContext> {
  readonly state: AgentState;
  /** The agent's context, including the changes of the events recorded so far. */
  readonly agentContext: ContextReader;
  /** The preloaded event with this `id` and the events that reference it, oldest first. */
  getHistory(id: string): LedgerEvent[];
  /** The payload of a preloaded decision, if history windows are in force and it is not erased. */
  findPayload: (decision: LedgerEvent) => string | undefined;
  /** The newest preloaded event with this idempotency key. */
  findByIdempotencyKey(key: string): LedgerEvent | undefined;
  /** Returns the command's own event, if it produced one. */
  record(command: Command, text?: SaltedPayload): LedgerEvent | undefined;
}

export interface LedgerWrite {
  root: string;
  /** The id of the event to record, fixed before the first attempt. */
  id: string;
  /** Ids of the events whose histories `execute` reads. */
  about?: string | string[];
  idempotencyKey?: string;
  /** The length of the payloads that the write stores. */
  characterCount?: number;
  /**
   * Runs against the current state, and again after a conflict with another replica or a read of
   * context that was not cached. Returns the event to reply with. To reject the write, throw before recording anything.
   */
  execute(context: WriteContext): LedgerEvent | undefined;
}

export interface WriteResult {
  event: LedgerEvent | undefined;
  state: AgentState;
}

export interface LedgerStore {
  /** Cached and possibly stale: a write's context has the one that its commit checks. */
  readonly activeConfiguration: Configuration;
  /** Resolves once the result is durable. */
  write(write: LedgerWrite): Promise<WriteResult>;
}

export class IdempotencyConflictError extends Error {}

/** The stored event for a repeated request. `fieldName` is the request field that holds its id. */
export function findIdempotentEvent(
  context: WriteContext,
  retry: IdempotencyRecord | undefined,
  fieldName: string,
): LedgerEvent | undefined {
  const event = retry && context.findByIdempotencyKey(retry.key);
  if (event && 'retry' in event && event.retry?.digest !== retry.digest) {
    throw new IdempotencyConflictError(
      `${fieldName}: it was used before with another body. Give this one a new id.`,
    );
  }
  return event;
}
