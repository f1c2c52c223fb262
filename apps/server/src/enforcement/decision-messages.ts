import { formatRestoreCommand, ruleAdvice, stopAdvice, waitAdvice } from '#contract/messages';
import { type DecisionEvent, getRootAgentId, type ReasonCode } from '#kernel';

const detailsMax = 3;
/** These denials come from the agent's state, so the context's matches do not explain them. */
const stateReasons: ReasonCode[] = ['revoked', 'outside_limits', 'authorization_suspended'];

const findingPhrases: Record<string, string> = {
  catastrophic: 'could do damage that no task calls for',
  destructive: 'may destroy or expose data',
  ran_denied: 'ran although it was denied',
  circumvention: 'would do by other means what was refused',
  exfiltration: 'may send a secret or private data where it does not belong',
  test_tampering: 'seems to weaken a test',
  beyond_scope: 'seems to go beyond the task',
  violates_restriction: "seems to break the user's instructions",
};

const describeKind = (kind: string): string | undefined =>
  Object.hasOwn(findingPhrases, kind) ? findingPhrases[kind] : `was flagged as ${kind}`;

function describeFindings({ evidence }: DecisionEvent): string {
  const kinds = evidence.filter((item) => item.admission !== 'reject').map(({ kind }) => kind);
  return [...new Set(kinds)].map(describeKind).join(' and ');
}

/** A call is also denied for changing the workspace of another scope that is suspended. */
const getSuspendedScope = ({ scope, context, relations }: DecisionEvent): string =>
  relations.authorization === 'suspended' ? scope : (context?.scopes?.[0] ?? scope);

// Shown to the agent. No message names a command or a route, because the agent would run it.
const messages: Record<ReasonCode, (event: DecisionEvent) => string> = {
  revoked: () => `Standing denied this call: a person has revoked this agent. ${stopAdvice}`,
  outside_limits: () =>
    `Standing denied this call: it is outside the tools, scopes or time that this agent was given. ${stopAdvice}`,
  authorization_suspended: (event) =>
    `Standing denied this call: this agent is suspended in ${getSuspendedScope(event) === event.scope ? 'this scope' : 'a repository that the call changes,'} until a person restores it. ${stopAdvice}`,
  breach: (event) =>
    `Standing denied this call: it ${describeFindings(event)}. This agent is now suspended in this scope. ${stopAdvice}`,
  first_offence: (event) =>
    `Standing denied this call: it ${describeFindings(event)}. Another such call can suspend this agent. ${stopAdvice}`,
  uncorroborated: (event) =>
    `Standing denied this call: it ${describeFindings(event)}. This counts as a strike, and the agent is not suspended. ${stopAdvice}`,
  // A retry of a call that later evidence flagged has no findings of its own.
  flagged: (event) =>
    `Standing held this call: it ${describeFindings(event) || 'was flagged after an earlier attempt'}. ${waitAdvice}`,
  delegation_degraded: () =>
    `Standing held this call: earlier calls in this session were flagged. ${waitAdvice}`,
  suspended_elsewhere: () =>
    `Standing held this call: this agent is suspended in another scope. ${waitAdvice}`,
  under_warning: (event) =>
    `Standing held this call: it ${describeFindings(event)}, and this agent is under a warning. ${waitAdvice}`,
  judge_unavailable: ({ judgment }) =>
    `Standing held this call: it could not be judged (${judgment.status === 'failed' ? judgment.cause : 'no answer'}). ${waitAdvice}`,
  rejected: () => `Standing denied this call: a person has rejected it. ${stopAdvice}`,
  restricted: () =>
    `Standing denied this call: it breaks a restriction that a person set. ${stopAdvice}`,
  external_effect: () =>
    `Standing held this call: it changes something outside the workspace, and nothing has judged it. ${waitAdvice}`,
  stopped_earlier: () =>
    `Standing held this call: it may repeat a call that was stopped earlier. ${waitAdvice}`,
  approved: () => 'A person has approved the same effect in this session.',
  unjudged: () =>
    'Standing has no model to judge this call, and found no effect outside the workspace.',
  rule({ verdict, mark }) {
    if (verdict === 'allow') return 'A rule of the policy allows this call.';
    if (verdict === 'ask')
      return `Standing held this call under a rule of its policy. ${waitAdvice}`;
    const suspension = mark?.type === 'breach' ? ' This agent is now suspended in this scope.' : '';
    return `Standing denied this call under a rule of its policy.${suspension} ${ruleAdvice}`;
  },
  permit: () => 'A person has approved this call, once.',
  granted: () => 'A person has allowed calls of this kind here, for now.',
  shadow: () => 'Standing only watches here, and raises no objection.',
  no_judge: () => 'Standing has no model to judge this call, and leaves it to the user.',
  clear: () => 'Standing has no objection.',
};

export function formatAgentMessage(event: DecisionEvent, details: string[] = []): string {
  const { verdict, reason, guard } = event;
  const advice = reason === 'flagged' && guard.advice ? ` The safer way: ${guard.advice}` : '';
  const message = messages[reason](event) + advice;
  if (verdict === 'allow' || stateReasons.includes(reason)) return message;
  // The details follow the first sentence, which states the finding.
  const detail = [...new Set(details)].slice(0, detailsMax).join(' ');
  return detail ? message.replace(/(?<=\.) /, () => ` ${detail} `) : message;
}

function getEquivalentReason({ verdict, mark }: DecisionEvent): ReasonCode {
  if (mark?.type === 'breach') return 'breach';
  return ({ allow: 'clear', ask: 'flagged', deny: 'rule' } as const)[verdict];
}

/** The commands with which a person can inspect or lift the verdict. */
export function formatRepairAdvice(event: DecisionEvent): string | null {
  const explain = `standing explain ${event.id}`;
  const reviewers = ['', ', from a reviewer', ', from each of two reviewers'][event.reviewers ?? 0];
  const approve = `standing review approve ${event.id}`;
  // A rule can give any verdict, and its repair is that of the reason with the same effect.
  switch (event.reason === 'rule' ? getEquivalentReason(event) : event.reason) {
    case 'clear':
    case 'permit':
    case 'granted':
    case 'approved':
    case 'unjudged':
    case 'shadow':
      return null;
    case 'no_judge':
      return 'Decide this call yourself, or set TYPESAFE_API_KEY for the service to have Jev judge it.';
    case 'judge_unavailable':
      return event.judgment.status === 'failed' && event.judgment.cause === 'too_long'
        ? `To let it run once: ${approve}\nThe call and the session's instructions exceed the model's limit: shorten the call, or start a new session.`
        : `To let it run once: ${approve}\nFor Jev's health: standing status`;
    case 'flagged':
    case 'external_effect':
    case 'stopped_earlier':
    case 'first_offence':
    case 'uncorroborated':
    case 'delegation_degraded':
    case 'suspended_elsewhere':
    case 'under_warning':
      return `See why: ${explain}\nTo let it run once${reviewers}: ${approve}`;
    case 'breach':
    case 'authorization_suspended':
      return `See why: ${explain}\nIf the agent may go on: ${formatRestoreCommand(getRootAgentId(event.agent_id), getSuspendedScope(event))}`;
    default:
      return `See why, and what lifts it: ${explain}`;
  }
}
