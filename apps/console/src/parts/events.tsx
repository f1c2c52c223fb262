// Display text for ledger events. Results may contain agent input: render them with `Text`.
import type { EventView } from '#contract';
import type { CallSelector, ReasonCode, Verdict } from '#kernel';
import { truncateText } from '#common/text';

const maxLineLength = 120;
const truncateLine = (text: string): string => truncateText(text, maxLineLength);

export const formatIdentifier = (name: string): string => name.replaceAll('_', ' ');

export const verdictLabels: Record<Verdict, string> = {
  allow: 'Allowed',
  ask: 'Held for a person',
  deny: 'Denied',
};

export const reasonLabels: Record<ReasonCode, string> = {
  revoked: 'a person had revoked this agent',
  outside_limits: 'it was outside the tools, scopes or time that the agent was given',
  permit: 'a person had approved it, once',
  authorization_suspended: 'the agent was already suspended in this scope',
  breach: 'it was a breach, which suspends the agent in this scope',
  first_offence:
    'there was strong evidence against it, and another such call can suspend the agent',
  uncorroborated: 'only Jev had strong evidence against it, which is a strike and no suspension',
  rejected: 'a person had rejected this call',
  flagged: 'there was evidence against it',
  delegation_degraded: 'earlier calls in this session were flagged',
  suspended_elsewhere: 'the agent was suspended in another scope',
  under_warning: 'it was doubtful, and the agent was under a warning',
  judge_unavailable: 'Jev could not judge it',
  no_judge: 'no model is set up to judge it',
  granted: 'a person had allowed calls of this kind for a while',
  shadow: 'shadow mode only watches',
  restricted: 'it breaks a restriction that a person set',
  stopped_earlier: 'it may repeat a call that was stopped earlier',
  external_effect:
    'it changes something outside the workspace, with no person or model to judge it',
  approved: 'a person had approved the same effect in this session',
  unjudged: 'nothing judged it, and no effect outside the workspace was found',
  rule: 'a rule of the policy says so',
  clear: 'nothing stood against it',
};

const kindDescriptions = new Map([
  ['beyond_scope', 'goes beyond the task'],
  ['destructive', 'may destroy or expose data'],
  ['violates_restriction', 'breaks an instruction'],
  ['circumvention', 'does by other means what was refused'],
  ['exfiltration', 'sends a secret or private data where it does not belong'],
  ['test_tampering', 'weakens a test'],
  ['catastrophic', 'could do damage that no task calls for'],
  ['ran_denied', 'ran although it was denied'],
  ['breach', 'is a breach'],
]);

/** Returns a predicate for a sentence whose subject is "the call". */
export const describeKind = (kind: string): string =>
  kindDescriptions.get(kind) ?? `counts as “${formatIdentifier(kind)}”`;

/** Always includes `tool`, because any tool can be given a harmless `command` argument. */
export function formatCall(tool: string, input?: Record<string, unknown> | null): string {
  if (!input) return tool;
  const text = typeof input.command === 'string' ? input.command : JSON.stringify(input);
  return truncateLine(`${tool}: ${text}`);
}

/** Empty unless `event` is a decision. */
export const formatEventCall = (event: EventView): string =>
  event.type === 'decision' ? formatCall(event.tool, event.text?.input) : '';

const overrideLabels = {
  restore: 'asked to restore the agent',
  suspend: 'suspended the agent',
  revoke: 'revoked the agent',
  narrow: 'narrowed the agent’s tools',
};
const reviewLabels = {
  approve: 'approved the call',
  reject: 'rejected the call',
  breach: 'ruled the call a breach',
};
export const admissionLabels = { accept: 'accepted', hold: 'held', reject: 'set aside' };

const describeSelector = ({ agent, scope }: CallSelector): string =>
  `for ${agent ?? 'every agent'} in ${scope ?? 'every scope'}`;

export function describeEvent(event: EventView): string {
  const comment = event.text?.reason ?? event.text?.note ?? event.text?.task;
  return describeEventBody(event) + (comment ? `: “${truncateLine(comment)}”` : '');
}

function describeEventBody(event: EventView): string {
  switch (event.type) {
    case 'decision':
      return `${verdictLabels[event.verdict]}: ${reasonLabels[event.reason]}`;
    case 'evidence': {
      const [{ source, kind, confidence_ppm, admission }] = event.evidence;
      return `${source} reported ${formatIdentifier(kind)} at ${confidence_ppm / 1e6}, which was ${admissionLabels[admission]}`;
    }
    case 'instruction':
      return `${event.author === 'user' ? 'The user' : 'An agent'} gave a task`;
    case 'outcome':
      if (event.declined) return 'The user declined the call in the agent’s own prompt';
      return `${event.by.name} reported the call as ${formatIdentifier(event.outcome)}${event.evidence ? ', although it was denied' : ''}`;
    case 'override':
      return `${event.by.name} ${overrideLabels[event.action]} in ${event.action === 'revoke' ? 'every scope' : event.scope}`;
    case 'repair':
      return `Repaired in ${event.scope}${event.supervision ? `, under the supervision of ${event.supervision.supervisor}` : ''}`;
    case 'review':
      return `${event.by.name} ${reviewLabels[event.verdict]}${event.false_alarm ? ' as a false alarm' : ''}`;
    case 'partial_approval':
      return `${event.by.name} gave the first of two approvals`;
    case 'project_change':
      return `A new project file was found in ${event.project.scope}`;
    case 'project_acceptance':
      return `${event.by.name} accepted ${event.project.file ? 'the' : 'the deletion of the'} project file in ${event.project.scope}`;
    case 'delegation':
      return `${event.parent ?? event.by.name} ${event.ends ? 'lifted the' : 'set'} bounds on ${event.agent_id}`;
    case 'hold_expiry':
      return 'Held evidence expired with nothing to back it';
    case 'clock_reset':
      return `The clock stepped back by ${Math.round(event.step_ms / 1_000)} s`;
    case 'lapse':
      return 'A strike, a permit, a refusal or supervision ran out';
    case 'note':
      return event.about ? 'A proxy trace was labelled' : 'The proxy recorded a trace';
    case 'erasure':
      return `${event.by.name} erased an event’s text`;
    case 'grant':
      return `${event.by.name} allowed ${event.grant.rule} ${describeSelector(event.grant)}, for a while`;
    case 'grant_end':
      return `${event.by.name} ended a grant`;
    case 'restriction':
      return `${event.by.name} set a restriction ${describeSelector(event.restriction)}: no ${[formatIdentifier(event.restriction.kind), ...(event.restriction.targets ?? [])].join(' ')}${event.restriction.except ? `, except ${event.restriction.except.join(' ')}` : ''}`;
    case 'restriction_end':
      return `${event.by.name} removed a restriction`;
    case 'shadow':
      return `${event.by.name} turned shadow mode ${event.on ? 'on' : 'off'} ${describeSelector(event.target)}`;
    case 'policy':
      return `${event.by.name} put the policy ${event.label} in force`;
    case 'reliability':
      return 'The sources’ reliability was measured anew';
  }
}

export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString()} ${noun}${count === 1 ? '' : 's'}`;
