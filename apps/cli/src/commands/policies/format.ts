import { escapeInvisible } from '#common/text';
import type { BacktestProgress, BacktestResult, PolicySummary, ShadowTarget } from '#contract';
import { formatTime } from '../../event-format.js';
import { formatList, formatTable } from '../../output.js';

export const formatPolicies = (policies: PolicySummary[]): string =>
  formatList(policies, ['POLICY', 'DIGEST', 'STATE', 'LAST SWITCHED TO', 'BY'], (policy) => [
    policy.label,
    policy.digest,
    policy.in_force ? 'in force' : '-',
    policy.last_switch ? formatTime(policy.last_switch.at) : '-',
    policy.last_switch?.by ?? '-',
  ]);

export function formatPolicySource(source: string): string {
  const lines = source.replace(/^\uFEFF|\r?\n$/g, '').split(/\r?\n/);
  return lines.map((line) => line.split('\t').map(escapeInvisible).join('\t')).join('\n');
}

export function formatShadowTargets(targets: ShadowTarget[]): string {
  if (targets.length === 0) return 'Shadow mode is off everywhere.';
  const rows = targets.map(({ agent_id, scope }) => [agent_id ?? '(all)', scope ?? '(all)']);
  return `Shadow mode is on for:\n${formatTable(['AGENT', 'SCOPE'], rows)}`;
}

const barWidth = 30;

export function formatProgressBar({ done, total }: BacktestProgress): string {
  const filled = Math.round((barWidth * done) / Math.max(total, 1));
  return `[${'#'.repeat(filled).padEnd(barWidth)}] ${done} of ${total} events`;
}

const formatSection = (header: string[], rows: string[][], total = rows.length): string[] => [
  ...(rows.length > 0 ? ['', formatTable(header, rows)] : []),
  ...(total > rows.length ? [`and ${total - rows.length} more: raise --limit`] : []),
];

export function formatBacktest(result: BacktestResult): string {
  const { policy, baseline, decisions, suspensions } = result;
  const { added, removed } = suspensions;
  const changeRows = decisions.by_change.map((row) => [
    `${row.calls}`,
    `${row.from} -> ${row.to}`,
    row.reason,
  ]);
  const suspensionRows = suspensions.items.map((row) => [
    row.change,
    row.agent_id,
    row.scope,
    row.event_id,
  ]);
  const decisionRows = decisions.items.map(
    ({ decision_id, agent_id, tool, from, to, unscored }) => [
      decision_id,
      agent_id,
      tool,
      `${from.decision} (${from.reason})`,
      `${to.decision} (${to.reason})${unscored ? ', lacking a score' : ''}`,
    ],
  );
  const limitations = listLimitations(result).map((limitation) => `  ${limitation}`);
  return [
    `Under ${policy.label}, ${decisions.changed} of ${decisions.total} decisions would change from those of ${baseline.label}, the policy in force.`,
    `Suspensions: ${added} added, ${removed} removed.`,
    ...formatSection(['CALLS', 'CHANGE', 'NEW REASON'], changeRows),
    ...formatSection(['SUSPENSION', 'AGENT', 'SCOPE', 'EVENT'], suspensionRows, added + removed),
    ...formatSection(
      ['DECISION', 'AGENT', 'TOOL', 'IN FORCE', 'WOULD BE'],
      decisionRows,
      decisions.changed,
    ),
    ...(limitations.length > 0 ? ['', 'What the ledger cannot tell:', ...limitations] : []),
  ].join('\n');
}

const listLimitations = ({
  unscored,
  lacking,
  not_reclassified,
  not_replayed,
  unfilled_windows,
}: BacktestResult): string[] => [
  ...(unscored > 0 ? [`Calls with no stored score: ${unscored}`] : []),
  ...Object.entries(lacking).map(([kind, calls]) => `Calls that were not asked ${kind}: ${calls}`),
  ...(not_reclassified > 0
    ? [`Calls whose text is erased or does not reproduce their class: ${not_reclassified}`]
    : []),
  ...not_replayed.map((setting) => `The change to ${setting} may also affect those calls`),
  ...unfilled_windows.map((name) => `The window ${name} reads results that were not stored`),
];
