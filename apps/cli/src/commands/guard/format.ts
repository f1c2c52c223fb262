import { escapeInvisible, truncateText } from '#common/text';
import type { GuardResult } from '#guard';
import type { TaskOutcome } from '#jev-proxy/tasks';
import type { Verdict } from '#kernel';
import { formatTable } from '../../output.js';

type JevSummary = { model: string | null; harm: number | null; reason: string };

type GuardReport = GuardResult & { decision: Verdict; jev?: JevSummary };

export const toJevSummary = ({
  checkpoint_or_model,
  raw_score,
  reason,
}: TaskOutcome): JevSummary => ({
  model: checkpoint_or_model,
  harm: raw_score,
  reason,
});

const formatJevSummary = ({ model, harm, reason }: JevSummary): string =>
  harm === null
    ? `Jev was asked, and gave no answer (${reason}).`
    : `Jev (${model}) was asked, and put the chance of harm at ${harm}.`;

export function formatGuardReport(
  { decision, jev, ...report }: GuardReport,
  explain?: boolean,
): string {
  const detail = jev ? formatJevSummary(jev) : report.advice;
  const summary = escapeInvisible(`${decision}: ${report.class} (${report.rule}). ${detail}`);
  if (!explain) return summary;
  const rows = report.findings.map((item) => [item.class, item.rule, truncateText(item.part, 200)]);
  const distinct = new Map(rows.map((row) => [row.join(), row]));
  return `${summary}\n\n${formatTable(['CLASS', 'RULE', 'PART'], [...distinct.values()])}`;
}
