import { escapeInvisible, truncateText } from '#common/text';
import type {
  ContextMatchView,
  RuleMatchView,
  AgentSummary,
  AgentView,
  EventView,
  Explanation,
  OverrideReply,
} from '#contract';
import { systemChainId } from '#kernel';
import { formatRestoreCommand } from '#contract/messages';
import type { Judgment } from '#kernel';
import {
  formatCall,
  formatDelegation,
  formatEvent,
  formatEvidence,
  formatTime,
  formatTransition,
  formatVerdict,
} from '../../event-format.js';
import { escapeLines, formatField, formatList, formatTable } from '../../output.js';

const effectLinesMax = 10;

export const formatAgentTable = (agents: AgentSummary[]): string =>
  formatList(agents, ['AGENT', 'TRUST', 'SUSPENDED IN', 'EVENTS', 'LAST EVENT'], (agent) => [
    agent.agent_id,
    agent.trust,
    agent.suspended_scopes.join(', ') || '-',
    agent.state_version,
    formatTime(agent.last_event_at),
  ]);

function formatRelations(agent: AgentView): string[] {
  const { breaches, strikes, supervisions, revocations, limits, permits, shadow } = agent;
  const formatExpiry = (item: { expires_at: string }): string =>
    `until ${formatTime(item.expires_at)}`;
  const formatBreach = ({ scope, kind, event_id }: AgentView['breaches'][number]): string =>
    `in ${scope} for ${kind}, by the event ${event_id}`;
  return [
    ...breaches.map((breach) => `Suspended ${formatBreach(breach)}`),
    ...strikes.map((item) => `Strike in ${item.scope} for ${item.kind}, ${formatExpiry(item)}`),
    ...agent.degraded_sessions.map((id) => `Delegation is degraded in the session ${id}`),
    ...supervisions.map(
      (item) => `Supervised in ${item.scope} by ${item.supervisor}, ${formatExpiry(item)}`,
    ),
    ...revocations.map(({ agent_id }) => `${agent_id} is revoked`),
    ...limits.map(
      (item) => `${item.agent_id} is limited in ${item.scope} to: ${item.tools.join(', ')}`,
    ),
    ...agent.delegations.map(formatDelegation),
    ...permits.map((item) => `A permit for one call in ${item.scope}, ${formatExpiry(item)}`),
    ...shadow.breaches.map((item) => `In shadow mode: would be suspended ${formatBreach(item)}`),
    ...shadow.strikes.map(
      ({ scope, kind }) => `In shadow mode: would have a strike in ${scope} for ${kind}`,
    ),
  ];
}

export function formatAgent(agent: AgentView & { events: EventView[] }): string {
  const restrictions = [...agent.revocations, ...agent.limits];
  const repairs = [
    ...agent.suspended_scopes.map((scope) => formatRestoreCommand(agent.agent_id, scope)),
    ...restrictions.map(({ agent_id, scope }) => formatRestoreCommand(agent_id, scope)),
    ...agent.delegations.map(({ event_id }) => `standing lift ${event_id}`),
  ];
  const summary = escapeLines([
    `${agent.agent_id}: Trust is ${agent.trust}, at state version ${agent.state_version}`,
    ...formatRelations(agent).map((line) => `  ${line}`),
    ...formatCommands('To lift it:', repairs),
    '',
    "For any decision's evidence: standing explain ID",
  ]);
  const rows = agent.events.map((event) => [formatTime(event.at), event.id, formatEvent(event)]);
  return `${summary}\n\n${formatTable(['TIME', 'ID', 'EVENT'], rows)}`;
}

const formatCommands = (title: string, commands: string[]): string[] =>
  commands.length > 0 ? ['', title, ...[...new Set(commands)].map((line) => `  ${line}`)] : [];

export function formatExplanation(explanation: Explanation, isWaiting: boolean): string {
  const { event, reason, instructions, context, causes, later } = explanation;
  const tasks = instructions.map(({ author, text }) => `(${author}) ${truncateText(text, 300)}`);
  const approvals = isWaiting ? [`standing review approve ${event.id}`] : [];
  const repairs = [event, ...causes, ...later].flatMap(listRepairCommands);
  return escapeLines([
    ...formatEventDetails(event),
    ...formatField('Context', context.flatMap(formatContextMatch)),
    ...formatField('Rules', explanation.rule_matches.flatMap(formatRuleMatch)),
    ...formatField('Task', tasks.slice(-3)),
    ...formatField('Told', [reason.message]),
    ...causes.flatMap((cause) => ['', 'Because of:', ...formatEventDetails(cause)]),
    ...later.flatMap((after) => ['', 'Afterwards:', ...formatEventDetails(after)]),
    ...formatCommands('It waits for a review. To approve it:', approvals),
    ...formatCommands('If it still stands and the agent may go on:', repairs),
  ]);
}

const formatRuleMatch = ({
  id,
  effect,
  shadow,
  when,
  error,
  values,
  counted,
}: RuleMatchView): string[] => [
  `${id}: ${effect}${shadow ? ', in shadow mode' : ''}`,
  ...[
    ...(when ? [`when ${when.replace(/\s+/g, ' ')}`] : []),
    ...(error ? [`failed: ${error}`] : []),
    ...Object.entries(values).map(([path, value]) => `${path} = ${JSON.stringify(value)}`),
    ...counted.map(
      ({ at, call, decision_id }) => `counted ${formatTime(at)}, ${decision_id}: ${call}`,
    ),
  ].map((line) => `  ${line}`),
];

const formatContextMatch = ({ rule, effects, sentence }: ContextMatchView): string[] => [
  effects.length > 0 ? `${rule}: ${truncateText(effects.join(', '), 300)}` : rule,
  ...(sentence === null ? [] : [`against "${truncateText(sentence, 300)}"`]),
];

function formatEventDetails(event: EventView): string[] {
  const isCall = event.type === 'decision';
  const note = event.text?.note ?? (event.type === 'override' ? undefined : event.text?.reason);
  const context = isCall ? `, session ${event.session_id}, scope ${event.scope}` : '';
  return [
    `${isCall ? formatVerdict(event) : formatEvent(event)}, ${formatTime(event.at)}, ${event.id}`,
    ...formatField('Agent', event.agent_id === systemChainId ? [] : [event.agent_id + context]),
    ...(isCall
      ? [
          ...formatField('Call', [formatCall(event, 2_000)]),
          ...formatField('Guard', [
            [event.guard.class, event.guard.rule].filter(Boolean).join(', by the rule '),
            ...(event.text?.matched ? [`at ${event.text.matched}`] : []),
          ]),
          ...formatField('Effects', formatEffects(event)),
          ...formatField('Jev', [formatJudgment(event.judgment)]),
          ...formatField('Evidence', event.evidence.map(formatEvidence)),
        ]
      : formatField('Note', note ? [truncateText(note, 2_000)] : [])),
    ...formatField('Recorded', listConsequences(event)),
    ...formatField('Moved', event.transitions.map(formatTransition)),
  ];
}

function formatEffects({ text }: EventView): string[] {
  const lines = (text?.effects ?? []).map(({ action, resource }) => `${action} ${resource}`);
  const omittedCount = lines.length - effectLinesMax;
  return omittedCount > 0 ? [...lines.slice(0, effectLinesMax), `and ${omittedCount} more`] : lines;
}

function listConsequences(event: EventView): string[] {
  const review = event.type === 'review' ? event : undefined;
  const shadow = event.type === 'decision' || event.type === 'evidence' ? event.shadow : undefined;
  return [
    'mark' in event && event.mark && `a ${event.mark.type}, under ${event.policy}`,
    shadow?.mark && `a ${shadow.mark.type} in shadow mode, which moves no relation`,
    review?.permit && `a permit for one run, until ${formatTime(review.permit.until)}`,
    review?.refusal && `this call is refused until ${formatTime(review.refusal.until)}`,
    review?.closed.map((id) => `closed ${id}`),
  ].flatMap((effect) => effect || []);
}

function formatJudgment(judgment: Judgment): string {
  if (judgment.status === 'answered') return `${judgment.model}, wording ${judgment.wording}`;
  if (judgment.status === 'failed') return `failed: ${judgment.cause}`;
  return { skipped: 'not needed', off: 'off' }[judgment.status];
}

function listRepairCommands(event: EventView): string[] {
  if (event.type === 'delegation') return event.ends ? [] : [`standing lift ${event.id}`];
  const isRestriction = event.type === 'override' ? event.action !== 'restore' : 'mark' in event;
  return isRestriction && 'scope' in event && event.scope
    ? [formatRestoreCommand(event.agent_id, event.scope)]
    : [];
}

export function formatOverride(
  { status, closed, kept }: OverrideReply,
  operation: string,
  scope: string,
  agent: AgentView,
  revocationsBefore: AgentView['revocations'] = [],
): string {
  if (status === 'pending')
    return escapeInvisible(
      `Recorded: ${operation} in ${scope}. It will be applied when its job runs.`,
    );
  return escapeLines([
    `Applied: ${operation} in ${scope}. Trust is ${agent.trust}.`,
    ...(closed?.length === 0 ? [`Nothing was open in ${scope} for it to lift.`] : []),
    ...agent.suspended_scopes.map(
      (other) => `It is ${other === scope ? 'now' : 'still'} suspended in ${other}.`,
    ),
    ...revocationsBefore
      .filter(({ event_id }) => closed?.includes(event_id))
      .map(({ agent_id }) => `It lifted the revocation of ${agent_id}.`),
    ...agent.revocations.map(({ agent_id }) => `${agent_id} is revoked in every scope.`),
    ...(kept ? ['This key may not lift the revocation. Use an admin key.'] : []),
  ]);
}
