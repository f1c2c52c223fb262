import { truncateText } from '#common/text';
import type { DelegationView, EventView } from '#contract';
import type { CallSelector, DecisionBody, Evidence, Transition } from '#kernel';
import { describeRestriction } from '#kernel';

export const formatTime = (at: number | string): string =>
  new Date(at)
    .toISOString()
    .replace('T', ' ')
    .replace(/\.\d+Z/, 'Z');

type Call = Pick<EventView, 'text'> & { tool: string };

/** Formats a shell command as is, and any other input as JSON. */
export function formatCall({ tool, text }: Call, lengthMax: number): string {
  const input = text?.input ?? {};
  const inputText = typeof input.command === 'string' ? input.command : JSON.stringify(input);
  return `${tool} ${truncateText(inputText, lengthMax)}`;
}

export const formatEvidence = (item: Evidence): string =>
  `${item.source} ${item.kind} ${item.confidence_ppm / 1e6}: ${item.admission} (${item.reason})` +
  (item.configured_ppm === undefined
    ? ''
    : `; reviews have lowered its reliability from ${item.configured_ppm / 1e6} to ${item.reliability_ppm / 1e6}`);

export const formatVerdict = ({ verdict, reason, shadow }: DecisionBody): string =>
  `${verdict} (${reason}${shadow ? `; would be ${shadow.verdict}, ${shadow.reason}` : ''})`;

type Bounds = Partial<Record<'tools' | 'scopes' | 'binds', string[] | null>>;

function formatBounds({ tools, scopes, binds }: Bounds, until?: number | string | null): string {
  const parts = [
    tools && `tools ${tools.join(', ') || 'none'}`,
    scopes && `scopes ${scopes.join(', ') || 'none'}`,
    until != null && `until ${formatTime(until)}`,
    binds && `holds only in ${binds.join(', ')}`,
  ];
  return parts.filter(Boolean).join('; ');
}

export const formatDelegation = (delegation: DelegationView): string =>
  `${delegation.agent_id} is bounded by ${delegation.parent ?? delegation.by}: ${formatBounds(delegation, delegation.expires_at)}`;

const formatSelector = ({ agent, scope }: CallSelector): string =>
  `for ${agent ?? 'every agent'} in ${scope ?? 'every scope'}`;

export function formatTransition({ relation, from, to, ...transition }: Transition): string {
  const subject = transition.scope ?? transition.session_id ?? transition.agent_id;
  return `${relation}${subject === undefined ? '' : ` (${subject})`}: ${from} -> ${to}`;
}

export function formatEvent(event: EventView): string {
  switch (event.type) {
    case 'decision':
      return `${formatVerdict(event)}: ${formatCall(event, 60)}`;
    case 'evidence':
      return `evidence from ${formatEvidence(event.evidence[0])}`;
    case 'instruction':
      return `task from the ${event.author}: ${truncateText(event.text?.task ?? '', 60)}`;
    case 'outcome':
      if (event.declined) return "declined by the user in the agent's own prompt";
      return `outcome: ${event.outcome}, from ${event.by.name}${event.evidence ? ', although it was denied' : ''}`;
    case 'override':
      return `${event.action} in ${event.scope} by ${event.by.name}: ${truncateText(event.text?.reason ?? '', 60)}`;
    case 'repair':
      return `repaired in ${event.scope}, closing ${event.closed.length}${event.supervision ? `, supervised by ${event.supervision.supervisor}` : ''}`;
    case 'hold_expiry':
      return 'held evidence expired';
    case 'clock_reset':
      return `the clock stepped back by ${Math.round(event.step_ms / 1_000)} s`;
    case 'lapse':
      return 'a strike, a permit, a refusal or Supervision ran out';
    case 'review':
      return `review by ${event.by.name}: ${event.verdict}${event.false_alarm ? ', a false alarm' : ''}`;
    case 'partial_approval':
      return `first of two approvals, by ${event.by.name}`;
    case 'project_change':
      return `a new project file was found in ${event.project.scope}`;
    case 'project_acceptance':
      return `${event.project.file ? 'project file' : 'deletion of the project file'} accepted by ${event.by.name} in ${event.project.scope}`;
    case 'delegation':
      return event.ends
        ? `delegation to ${event.agent_id} lifted by ${event.parent ?? event.by.name}`
        : `delegation to ${event.agent_id} by ${event.parent ?? event.by.name}: ${formatBounds(event, event.until)}`;
    case 'note':
      return event.about ? 'a label on a gateway call' : 'a gateway call';
    case 'erasure':
      return `text erased by ${event.by.name}`;
    case 'grant':
      return `grant of ${event.grant.rule} by ${event.by.name} ${formatSelector(event.grant)}, until ${formatTime(event.grant.until)}`;
    case 'grant_end':
      return `grant ended by ${event.by.name}`;
    case 'restriction':
      return `restriction by ${event.by.name} ${formatSelector(event.restriction)}: ${describeRestriction(event.restriction)}`;
    case 'restriction_end':
      return `restriction removed by ${event.by.name}`;
    case 'shadow':
      return `shadow mode turned ${event.on ? 'on' : 'off'} by ${event.by.name} ${formatSelector(event.target)}`;
    case 'policy':
      return `policy ${event.label} put in force by ${event.by.name}`;
    case 'reliability':
      return 'reliability measured anew';
  }
}
