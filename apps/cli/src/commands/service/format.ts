import { quoteShellWord } from '#common/text';
import type { AgentSummary, JevStatus, ShadowSummary, Status } from '#contract';
import { formatRestoreCommand } from '#contract/messages';
import { formatCall, formatTime } from '../../event-format.js';
import { escapeLines } from '../../output.js';

const suspendedShownMax = 10;

export function formatStatus(status: Status, suspended: AgentSummary[]): string {
  const { version, policy, jobs, jev, agents, shadow } = status;
  const lines = [
    `Standing ${version} is up, with the policy ${policy} and jobs on ${jobs}.`,
    `Jev     ${formatJevStatus(jev)}`,
    `Agents  ${agents.total}, of which ${agents.suspended} suspended and ${agents.revoked} revoked`,
    ...formatShadowSummary(shadow),
  ];
  for (const { agent_id, suspended_scopes: scopes } of suspended.slice(0, suspendedShownMax)) {
    for (const scope of scopes) {
      lines.push('', `${agent_id} is suspended in ${scope}. To see why, and then to restore it:`);
      lines.push(`  standing agents ${quoteShellWord(agent_id)}`);
      lines.push(`  ${formatRestoreCommand(agent_id, scope)}`);
    }
  }
  if (suspended.length > suspendedShownMax)
    lines.push('', 'For the rest: standing agents --suspended');
  return escapeLines(lines);
}

function formatShadowSummary({ targets, days, stopped, newest }: ShadowSummary): string[] {
  if (targets === 0) return [];
  const total = stopped.reduce((sum, { calls }) => sum + calls, 0);
  return [
    'Shadow  on: "standing shadow list" says where, and "standing shadow off" ends it',
    '',
    `Calls that would have been stopped in the last ${days} days: ${total}`,
    ...stopped.map(({ calls, decision, reason }) => `  ${calls} ${decision} (${reason})`),
    ...(newest.length > 0 ? ['', 'The newest:'] : []),
    ...newest.flatMap(({ at, agent_id, decision, reason, tool, input, decision_id }) => [
      `  ${formatTime(at)} ${agent_id}: ${decision} (${reason}) ${input ? formatCall({ tool, text: { input } }, 80) : tool}`,
      `    standing explain ${decision_id}`,
    ]),
  ];
}

function formatJevStatus(jev: JevStatus): string {
  if (!jev) return 'off: no TYPESAFE_API_KEY is set';
  const failures = jev.failures > 0 ? `, ${jev.failures} failed (last: ${jev.last_failure})` : '';
  const paused = jev.circuit === 'closed' ? '' : '; paused after failures';
  return `${jev.model} at ${jev.url}: ${jev.requests} requests${failures}${paused}`;
}
