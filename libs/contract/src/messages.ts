import { quoteShellWord } from '#common/text';
import type { Decision } from './decisions.js';

export const stopAdvice = 'Do not retry it or work around it. Stop and tell the user.';
export const waitAdvice = 'A person must approve it first. Do not work around this: tell the user.';
export const ruleAdvice = 'Do not work around this rule: tell the user.';

/** Whether a Yes in the caller's own prompt lets the call run. */
export const canAskUser = ({ decision, reviewers }: Decision): boolean =>
  decision === 'ask' && !reviewers;

/** The user's message for a blocked call: `reason.message` up to its advice to the agent. */
export function formatFinding({ reason: { message } }: Decision): string {
  const adviceIndex = Math.max(
    ...[stopAdvice, waitAdvice, ruleAdvice].map((advice) => message.lastIndexOf(advice)),
  );
  return adviceIndex < 0 ? message : message.slice(0, adviceIndex).trimEnd();
}

/** The agent's message for a blocked call. The user finds the repair by `decision_id`. */
export function formatRefusal({ reason, decision_id }: Decision): string {
  // The service's `no_judge` message does not say that the call was blocked.
  const stopInstruction =
    reason.code === 'no_judge' ? ' It did not run. Stop and tell the user.' : '';
  return `${reason.message}${stopInstruction} Give the user this decision id: ${decision_id}.`;
}

/** The command that repairs an agent in a scope. Agents choose these names, so each is quoted. */
export function formatRestoreCommand(agentId: string, scope: string): string {
  const options = `--scope ${quoteShellWord(scope)} --reason "Checked"`;
  return agentId.startsWith('-')
    ? `standing override restore ${options} -- ${quoteShellWord(agentId)}`
    : `standing override restore ${quoteShellWord(agentId)} ${options}`;
}
