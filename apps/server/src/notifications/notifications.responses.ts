import { parseJson } from '#common/json';
import { formatIsoTime, truncateText } from '#common/text';
import type { EventText, Notice } from '#contract';
import { formatRestoreCommand } from '#contract/messages';
import { fromPpm, getRootAgentId, humanKind, type LedgerEvent } from '#kernel';
import type { NoticeType } from '#ledger';

const maxCallLength = 300;

export interface NotificationRow {
  seq: string | number;
  cursor: string;
  type: NoticeType;
  agent_id: string;
  scope: string;
  attempts: number;
  event: LedgerEvent;
  /** The event that `event` references, or `event` itself. */
  subject: LedgerEvent;
  text: string | null;
}

export function toNotification(row: NotificationRow): Notice {
  const { seq, type, agent_id, scope, event, subject, text } = row;
  const decision = subject.type === 'decision' ? subject : undefined;
  const actor = event.type === 'repair' ? subject : event;
  const reviewId = hasReview(row) ? subject.id : null;
  return {
    id: `${event.id}-${seq}`,
    type,
    at: formatIsoTime(event.at),
    agent_id,
    scope,
    event_id: event.id,
    decision_id: decision?.id ?? null,
    review_id: reviewId,
    tool: decision?.tool ?? null,
    call: text === null ? null : summarizeCall(text),
    by: ('by' in actor && actor.by?.name) || null,
    summary: summaries[type](row),
    next_steps: listNextSteps(row, reviewId),
  };
}

const hasReview = ({ type, event }: NotificationRow): boolean =>
  type === 'suspended'
    ? 'mark' in event && event.mark !== undefined && event.mark.kind !== humanKind
    : type === 'review_waiting' || type === 'review_answered';

function summarizeCall(text: string): string {
  const { input = {} } = parseJson(text) as EventText;
  const { command } = input as { command?: unknown };
  return truncateText(typeof command === 'string' ? command : JSON.stringify(input), maxCallLength);
}

function formatCause(event: LedgerEvent): string {
  const evidence = ('evidence' in event && event.evidence) || [];
  const kinds = evidence.filter(({ admission }) => admission !== 'reject').map(({ kind }) => kind);
  if ('mark' in event && event.mark?.kind === humanKind) return '';
  if (kinds.length > 0) return ` (${[...new Set(kinds)].join(', ')})`;
  return event.type === 'decision' ? ` (${event.reason})` : '';
}

function formatAnswer(event: LedgerEvent): string {
  if (event.type === 'review') return event.verdict;
  return `${'declined' in event ? 'declined ' : ''}in the agent's own prompt`;
}

function summarizeReliabilityChange({ event, scope }: NotificationRow): string {
  const { tallies, changes } = event as LedgerEvent & { type: 'reliability' };
  const { source, kind, model, rule } = tallies[0]!;
  const { from_ppm, to_ppm } = changes!.find((change) => change.scope === scope)!;
  const name = `${source} (${[kind, model, rule].filter(Boolean).join(', ')})`;
  const [from, to] = [from_ppm, to_ppm].map((ppm) => fromPpm(ppm).toFixed(3));
  const direction = to_ppm < from_ppm ? 'lowered' : 'raised';
  return `Reviews ${direction} the reliability of ${name} from ${from} to ${to} in ${scope === '*' ? 'every scope' : scope}`;
}

const summaries: Record<NoticeType, (row: NotificationRow) => string> = {
  suspended: ({ agent_id, scope, event }) =>
    `${getRootAgentId(agent_id)} is suspended in ${scope}${formatCause(event)}`,
  revoked: ({ agent_id }) => `${agent_id} is revoked`,
  restored: ({ agent_id, scope }) => `${getRootAgentId(agent_id)} is restored in ${scope}`,
  reinstated: ({ agent_id }) => `${agent_id} is no longer revoked`,
  reliability_changed: summarizeReliabilityChange,
  review_waiting: ({ agent_id, scope, event }) =>
    `${agent_id} waits for a review in ${scope}${formatCause(event)}`,
  review_answered: ({ agent_id, scope, event }) =>
    `A review of ${agent_id} in ${scope} is answered (${formatAnswer(event)})`,
};

function listNextSteps(
  { type, agent_id, scope, subject }: NotificationRow,
  reviewId: string | null,
): string[] {
  if (type === 'revoked') return [`To lift it: ${formatRestoreCommand(agent_id, scope)}`];
  if (type === 'reliability_changed') return ['See what can still suspend: standing sources'];
  const explain = subject.type === 'decision' ? [`See why: standing explain ${subject.id}`] : [];
  const approve = `standing review approve ${reviewId}`;
  if (type === 'review_waiting') {
    return [...explain, `To approve: ${approve}`, `To refuse: standing review reject ${reviewId}`];
  }
  if (type !== 'suspended') return [];
  return [
    ...explain,
    ...(reviewId ? [`If it was a false alarm: ${approve} --false-alarm`] : []),
    `If the agent may go on: ${formatRestoreCommand(getRootAgentId(agent_id), scope)}`,
  ];
}
