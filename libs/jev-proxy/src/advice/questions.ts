import type { RouteReply, RouteRequest, TaskRequest, VerifyReply, VerifyRequest } from '#contract';
import { decideTask } from '#jev-proxy/tasks';
import type { AdviceContext, AdviceResult } from './context.js';

type TaskAnswer<Value> = Omit<AdviceResult<VerifyReply>, 'verified'> & { value: Value | null };

async function runTask<Value>(
  { policy, client_id, ...clients }: AdviceContext,
  request: Omit<TaskRequest, 'task'>,
): Promise<TaskAnswer<Value>> {
  const taskRequest = { ...request, task: policy.task, client_id };
  const { value, confidence, action, reason } = await decideTask(taskRequest, {
    ...clients,
    policy,
  });
  if (value !== null) return { value: value as Value, confidence, action, reason, failure: null };
  // Always `ask`, regardless of `on_provider_error`: callers would read `deny` as "false".
  const failure = reason.replace(/^provider_error: /, '');
  return { value, confidence: null, action: 'ask', reason, failure };
}

export async function verifyStatement(
  adviceContext: AdviceContext,
  { statement, context }: VerifyRequest,
): Promise<AdviceResult<VerifyReply>> {
  const { value, ...rest } = await runTask<boolean>(adviceContext, {
    kind: 'bool',
    input: statement,
    context: typeof context === 'string' ? { text: context } : context,
  });
  return { verified: value, ...rest };
}

export async function routeQuery(
  adviceContext: AdviceContext,
  { query, task, options }: RouteRequest,
): Promise<AdviceResult<RouteReply>> {
  const request = { kind: 'choice', input: (query ?? task)!, choices: options } as const;
  const { value, ...rest } = await runTask<string>(adviceContext, request);
  return { selected: value, ...rest };
}
