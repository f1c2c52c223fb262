import { type ResultFacts, scanResult, selectResultFacts } from '#context';
import type { GuardReport, LedgerEvent, OutcomeCommand, WithEventId } from '#kernel';
import { evaluateResult } from '#rules';
import { createDigester } from './keyed-digest.js';
import { createSaltedPayload } from './salted-payload.js';
import type { WriteContext } from './store.js';

export type { ResultFacts };

export interface ToolResult {
  result: unknown;
  /** The report on the call that returned `result`. */
  guard: GuardReport;
  digestKey?: string;
}

/** Stateless, so it can run on any thread. The facts hold no text of the result. */
export const deriveResultFacts = ({ result, guard, digestKey }: ToolResult): ResultFacts =>
  scanResult(result, guard, createDigester(digestKey));

/** `facts` are those of `result`. Of the result itself, only the fields that a window declares are stored. */
export function recordOutcome(
  context: WriteContext,
  command: WithEventId<OutcomeCommand>,
  { result, facts }: { result: unknown; facts: ResultFacts },
): LedgerEvent | undefined {
  const decision = command.call.decision!;
  const contextData = selectResultFacts(context.agentContext, decision, facts);
  const history =
    command.outcome === 'executed'
      ? evaluateResult(decision, context.findPayload(decision), result, context)
      : undefined;
  const data = history ? { ...contextData, history } : contextData;
  return context.record(command, data && createSaltedPayload({}, data));
}
