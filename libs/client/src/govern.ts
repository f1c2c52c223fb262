import { randomUUID } from 'node:crypto';
import type { DecideRequest, Decision, OutcomeRequest } from '#contract';
import { canAskUser, formatRefusal } from '#contract/messages';
import { CallRefusedError } from './errors.js';
import { isPlainObject, cloneInput } from './clone-input.js';

export interface GovernOptions extends Omit<DecideRequest, 'tool' | 'input' | 'call_id'> {
  /** Default: the function's name. */
  tool?: string;
  /** Handles an `ask` verdict. The tool runs only if it returns `true`, and any required reviewers have approved. */
  onAsk?: (decision: Decision, call: DecideRequest) => boolean | Promise<boolean>;
}

interface DecisionService {
  decide(request: DecideRequest): Promise<Decision>;
  recordOutcome(request: OutcomeRequest): Promise<unknown>;
}

export function governTool<Args extends unknown[], Output>(
  service: DecisionService,
  runTool: (...args: Args) => Output,
  { onAsk, tool = runTool.name, ...fields }: GovernOptions,
): (...args: Args) => Promise<Awaited<Output>> {
  if (!tool) throw new TypeError('tool: is required for a function that has no name.');

  return async (...[rawInput, ...rest]): Promise<Awaited<Output>> => {
    const input = cloneInput(rawInput);
    const callInput = input === undefined || isPlainObject(input) ? input : { value: input };
    const call = { ...fields, tool, input: callInput, call_id: randomUUID() };
    const { decision, mayRun } = await authorizeCall(service, call, onAsk);
    const { decision_id } = decision;
    let outcome: OutcomeRequest['outcome'] = mayRun ? 'failed' : 'blocked';
    let result: Awaited<Output> | undefined;
    try {
      if (!mayRun) {
        const reason = { ...decision.reason, message: formatRefusal(decision) };
        throw new CallRefusedError({ ...decision, reason });
      }
      result = await runTool(...([input, ...rest] as Args));
      outcome = 'executed';
      return result;
    } finally {
      // A failure to record is only a warning: it must not replace the tool's result.
      await service.recordOutcome({ decision_id, outcome, result }).catch((error: Error) => {
        process.emitWarning(`The outcome of ${tool} is not recorded. ${error.message}`);
      });
    }
  };
}

async function authorizeCall(
  service: DecisionService,
  call: DecideRequest,
  onAsk: GovernOptions['onAsk'],
): Promise<{ decision: Decision; mayRun: boolean }> {
  const first = await service.decide(call);
  if (first.decision !== 'ask') return { decision: first, mayRun: first.decision === 'allow' };
  if ((await onAsk?.(first, cloneInput(call))) !== true) return { decision: first, mayRun: false };
  // Decide again: the agent may have been suspended while `onAsk` was pending.
  const decision = await service.decide(call);
  return { decision, mayRun: decision.decision === 'allow' || canAskUser(decision) };
}
