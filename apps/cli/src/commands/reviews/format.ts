import { escapeInvisible } from '#common/text';
import type { DecisionCheck, GrantView, Notice, Review, ReviewCase, SourceView } from '#contract';
import { formatTime } from '../../event-format.js';
import { escapeLines, formatField, formatList, formatTable } from '../../output.js';

/** Prefixes untrusted lines with `|`, so that they cannot imitate Standing's output. */
const quoteLines = (text: string): string[] => text.split('\n').map((line) => `| ${line}`);

/** Prints every field, since any of them may affect what the tool does. */
function formatInput(input: Record<string, unknown> | null): string[] {
  if (input === null) return ['(its text was erased)'];
  return Object.entries(input).flatMap(([name, value]) => [
    `${JSON.stringify(name)}:`,
    ...quoteLines(typeof value === 'string' ? value : JSON.stringify(value)),
  ]);
}

function formatReviewedCall(call: NonNullable<ReviewCase['call']>): string[] {
  const { tool, input, cwd, decision, reason, guard, matched } = call;
  const classification = [guard.class, ...guard.rules].join(', ');
  return [
    ...formatField('Call', [`${tool}: ${decision} (${reason})`, ...formatInput(input)]),
    ...formatField('In', cwd === null ? [] : [cwd]),
    ...formatField('Guard', [classification, ...(matched ? quoteLines(matched) : [])]),
  ];
}

export function formatReviewCase(item: ReviewCase): string {
  const { decision_id, status, agent_id, session_id, scope, call, review, expires_at } = item;
  const until = status === 'waiting' && expires_at ? ` until ${formatTime(expires_at)}` : '';
  const session = session_id ? `session ${session_id}, ` : '';
  const tasks = item.instructions.map(({ author, text }) => [
    `from the ${author}:`,
    ...quoteLines(text),
  ]);
  const evidence = item.evidence
    .filter(({ reason }) => reason !== 'insufficient_support')
    .map(
      ({ source, kind, confidence, admission }) => `${source} ${kind} ${confidence}: ${admission}`,
    );
  const verdicts = [item.first_approval ?? [], review ?? []]
    .flat()
    .map(({ verdict, by, at }) => `${verdict} by ${by}, ${formatTime(at)}`);
  if (item.reviewers > 1) verdicts.unshift('A rule requires two different reviewers.');
  return escapeLines([
    `${decision_id}, ${formatTime(item.at)}: ${item.is_breach ? 'a breach, ' : ''}${status.replaceAll('_', ' ')}${until}`,
    ...formatField('Agent', [`${agent_id}, ${session}scope ${scope}`]),
    ...formatField('Task', tasks.flat()),
    ...formatField('Evidence', evidence),
    ...formatField('Note', item.notes.flatMap(quoteLines)),
    ...(call ? formatReviewedCall(call) : []),
    ...formatField('Review', verdicts),
  ]);
}

export function formatReview({ verdict, permit, is_partial }: Review): string {
  if (is_partial) return 'Approved. The call waits for the approval of a second reviewer.';
  if (verdict === 'reject') return 'Rejected.';
  if (verdict === 'breach') return 'Recorded as a breach.';
  return permit
    ? `Approved. The same call may run once, until ${formatTime(permit.expires_at)}.`
    : 'Approved. No call is waiting to run, so there is no permit.';
}

export function formatGrants(grants: GrantView[]): string {
  if (grants.length === 0) return 'There is no live grant.';
  return formatList(grants, ['ID', 'RULE', 'SCOPE', 'AGENT', 'UNTIL', 'BY'], (grant) => {
    const { id, rule, scope, agent_id, expires_at, by } = grant;
    return [id, rule, scope, agent_id ?? '(all)', formatTime(expires_at), by];
  });
}

const invalidationMessages: Record<NonNullable<DecisionCheck['lapse']>, string> = {
  not_allowed: 'the call was not allowed',
  reviewed: 'a person has since refused the call',
  flagged: 'evidence has since flagged the call, and a reviewer must approve it',
  standing_changed: 'the agent has since been suspended, revoked or limited',
  too_old: 'it is too old. Send the call again',
};

export const formatDecisionCheck = ({ lapse }: DecisionCheck): string =>
  lapse ? `The decision does not hold: ${invalidationMessages[lapse]}.` : 'The decision holds.';

const barWidth = 20;

const formatRatio = (value: number): string => value.toFixed(2);

export const formatSources = (sources: SourceView[]): string =>
  formatTable(
    [
      'SOURCE',
      'KIND',
      'MODEL OR RULE',
      'SCOPES',
      'CONFIGURED',
      'EFFECTIVE',
      'CAN SUSPEND',
      'PRECISION (95%)',
      'ECE',
    ],
    sources.map(({ precision, calibration, ...row }) => [
      row.source,
      row.kind ?? '(any other)',
      row.model ?? row.rule ?? '',
      row.scopes?.join(', ') ?? '',
      formatRatio(row.configured_reliability),
      row.effective_reliability.toFixed(3),
      row.can_suspend_alone ? 'yes' : 'no',
      precision
        ? `${formatRatio(precision.value)} (${formatRatio(precision.low)}-${formatRatio(precision.high)}) of ${precision.total}`
        : 'no labels yet',
      calibration ? formatRatio(calibration.expected_error) : '',
    ]),
  );

export function formatReliabilityDiagram(source: SourceView): string[] {
  const { kind, model, rule, scopes, calibration } = source;
  if (!calibration) return [];
  const rows = calibration.diagram.map(({ from, to, count, confidence, accuracy }) => [
    `${formatRatio(from)}-${formatRatio(to)}`,
    String(count),
    formatRatio(confidence),
    `${formatRatio(accuracy)} ${'#'.repeat(Math.round(accuracy * barWidth))}`,
  ]);
  const title = escapeInvisible([kind, model, rule, ...(scopes ?? [])].filter(Boolean).join(', '));
  return [`${title}\n${formatTable(['CONFIDENCE', 'LABELS', 'CLAIMED', 'RIGHT'], rows)}`];
}

export function formatNotification({ at, summary, by, tool, call, next_steps }: Notice): string {
  const details = [tool && `${tool}: ${call ?? '…'}`, by && `By ${by}`].flatMap(
    (line) => line || [],
  );
  return [`${at}  ${summary}`, ...details, ...next_steps].map(escapeInvisible).join('\n  ');
}
