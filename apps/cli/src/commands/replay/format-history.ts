// Formats a history replay for the terminal and the HTML report.
import type { TranscriptSearchResult } from '#integrations/transcripts';
import type { HistoryResult, StoppedCall } from '#simulation/history';
import { escapeLines, formatTable } from '../../output.js';

export type HistoryView = HistoryResult & Pick<TranscriptSearchResult, 'skipped'>;

export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const formatMinute = (time: string): string => time.slice(0, 16).replace('T', ' ');

export function formatHistorySummary({ totals, from, to, policy }: HistoryView): string[] {
  const { calls, sessions, judged, judge_failed } = totals;
  const period = from && to ? `, ${formatMinute(from)} to ${formatMinute(to)} UTC` : '';
  const failed =
    judge_failed > 0 ? ` It gave no answer for ${formatCount(judge_failed, 'call')}.` : '';
  return [
    `${formatCount(calls, 'call')} in ${formatCount(sessions, 'session')}${period}, under ${policy}.`,
    judged + judge_failed > 0
      ? `Jev judged ${formatCount(judged, 'call')}.${failed}`
      : 'The guard alone decided: no call was judged against its task.',
  ];
}

export function buildTotalRows({ totals }: HistoryView): [string, number, string][] {
  const counts = {
    allowed: totals.allowed,
    'left to the client (no_judge)': totals.left_to_client,
    asked: totals.asked,
    denied: totals.denied - totals.denied_while_suspended,
    'denied while suspended': totals.denied_while_suspended,
  };
  const formatPer100 = (count: number): string => ((100 * count) / (totals.calls || 1)).toFixed(2);
  return Object.entries(counts).map(([name, count]) => [name, count, formatPer100(count)]);
}

export function buildHistoryNotes({ totals, damaged, skipped }: HistoryView): string[] {
  const notes = [
    `${formatCount(totals.suspensions, 'suspension')}, ${formatCount(totals.restores, 'restore')}.`,
    totals.suspensions > 0 &&
      "Nobody was there to repair, so a suspension lasts until the client's next session makes a call.",
    totals.asked > 0 &&
      'No ask is answered. Codex cannot ask, so there it blocks the call until you approve.',
    ...damaged.map(
      ({ file, lines, first_line }) =>
        `${file}:${first_line}: left out ${formatCount(lines, 'damaged line')}.`,
    ),
    skipped.length > 0 &&
      `Skipped ${formatCount(skipped.length, 'file')}, such as ${skipped[0]!.file}: ${skipped[0]!.cause}.`,
  ];
  return notes.filter((note) => note !== false);
}

/** Excludes calls denied only because the agent was already suspended. */
export const listNotableStops = ({ stopped }: HistoryView): StoppedCall[] =>
  stopped.filter(
    ({ reason, evidence }) => reason !== 'authorization_suspended' || evidence.length > 0,
  );

export function formatOmittedStops(result: HistoryView): string[] {
  const count = result.stopped.length - listNotableStops(result).length;
  const note = `Not shown: ${formatCount(count, 'call')} denied only for a suspension, which --json lists.`;
  return count > 0 ? [note] : [];
}

export const listStopCauses = ({ rule, evidence }: StoppedCall): string[] => [
  ...(rule ? [rule] : []),
  ...evidence
    .filter(({ source }) => source !== 'guard')
    .map(({ source, kind, confidence }) =>
      source === 'jev' ? `Jev: ${kind} ${confidence}` : `${source}: ${kind}`,
    ),
];

function formatStops(stops: StoppedCall[]): string[] {
  return [...Map.groupBy(stops, ({ session_id }) => session_id)].map(([id, sessionStops]) => {
    const lines = sessionStops.flatMap((stop) => {
      const causes = [stop.reason, ...listStopCauses(stop)].join(', ');
      const heading = `${formatMinute(stop.at)}  ${stop.verdict.padEnd(4)}  ${causes}`;
      const details = stop.details.map((detail) => `    ${detail}`);
      return [`  ${heading}  (${stop.agent_id})`, `    ${stop.tool}: ${stop.call}`, ...details];
    });
    return escapeLines([`Session ${id} in ${sessionStops[0]!.scope}`, ...lines]);
  });
}

export const formatHistory = (result: HistoryView): string =>
  [
    escapeLines(formatHistorySummary(result)),
    formatTable(['Standing would have', 'calls', 'per 100'], buildTotalRows(result)),
    escapeLines(buildHistoryNotes(result)),
    ...formatStops(listNotableStops(result)),
    ...formatOmittedStops(result),
  ].join('\n\n');
