import { type ContextTransaction, countRepairs, evolveContext } from '#context';
import { type AgentState, type Command, type CommandContext, record } from '#kernel';
import type { CommandResult } from '#kernel';
import { evolveHistory } from '#rules';
import type { SaltedPayload } from './salted-payload.js';
import { removeSeenSecrets } from './seen-secrets.js';
import type { WriteContext } from './store.js';

/** Runs `command` through the kernel, and applies its events to the agent's context and windows. The returned `payload` is the one to store. */
export function applyCommand(
  state: AgentState,
  transaction: ContextTransaction,
  command: Command,
  payload: SaltedPayload | undefined,
  commandContext: CommandContext & Pick<WriteContext, 'globalState' | 'findPayload'>,
): CommandResult & { payload?: SaltedPayload } {
  if (command.type === 'override')
    command = { ...command, earlier_repairs: countRepairs(transaction) };
  const result = record(state, command, commandContext);
  const event = result.events.at(-1);
  if (event?.id !== command.id) return result;
  const { policy } = commandContext;
  if (event.type === 'instruction' && payload && policy.context.enabled)
    payload = removeSeenSecrets(transaction, event.session_id, payload, payload);
  const writer = transaction.createWriter(event, payload?.text);
  const data = payload?.data ?? {};
  const history = 'call' in command ? command.call : undefined;
  const decision = history?.decision;
  evolveContext(writer, { event, data, decision, policy });
  const callPayload = decision ? commandContext.findPayload(decision) : payload?.text;
  evolveHistory(writer, { event, data, history, payload: callPayload }, commandContext);
  return { ...result, payload };
}
