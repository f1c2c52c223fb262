import { escapeInvisible } from '#common/text';
import type { TaskList } from '#contract';
import type { CoverageRange } from '#jev-proxy/tasks';
import { formatList } from '../../output.js';

export const formatWarnings = (warnings: string[]): string =>
  warnings.map((warning) => `warning: ${escapeInvisible(warning)}\n`).join('');

export const formatCoverage = (ranges: CoverageRange[]): string =>
  formatList(ranges, ['CLIENT', 'VALUE', 'CONFIDENCE', 'ACTION', 'REASON'], (range) => {
    const { client_id, value, from, to, action, reason } = range;
    return [client_id, String(value), `${from.toFixed(2)} to ${to.toFixed(2)}`, action, reason];
  });

export function formatTasks({ tasks }: TaskList): string {
  const header = ['TASK', 'VERSION', 'KIND', 'RULES', 'DEFAULT', 'OVERRIDES'];
  return formatList(Object.values(tasks), header, ({ task, version, kind, rules, ...policy }) => {
    const overrides = Object.keys(policy.client_overrides).join(', ') || '-';
    return [task, version, kind ?? 'any', rules.length, policy.default_action, overrides];
  });
}
