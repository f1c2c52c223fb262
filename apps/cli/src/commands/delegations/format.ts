import type { BulkOverrideReply, SkipCause } from '#contract';
import { formatList, formatTable } from '../../output.js';

const skipMessages: Record<SkipCause, string> = {
  not_matched: 'the filter does not match it',
  by_person: 'a person made or upheld it',
  newer: 'it came after the look',
};

export function formatBulkOverride(action: string, reply: BulkOverrideReply): string {
  const { changed, skipped, dry_run, looked_at } = reply;
  const pastTense = action === 'restore' ? 'Restored' : 'Suspended';
  const parts = [`${dry_run ? `Would ${action}` : pastTense}: ${changed.length}`];
  if (changed.length > 0)
    parts.push(formatList(changed, ['AGENT', 'SCOPE'], (row) => [row.agent_id, row.scope]));
  if (skipped.length > 0) {
    const rows = skipped.map((row) => [
      row.agent_id,
      row.scope,
      row.event_id,
      skipMessages[row.cause],
    ]);
    parts.push(
      `\nSkipped: ${skipped.length}. Each of these breaches keeps its agent suspended in its scope.`,
      formatTable(['AGENT', 'SCOPE', 'BREACH', 'WHY'], rows),
    );
  }
  if (dry_run && changed.length > 0) {
    const restoreStep = `replace --dry-run with --looked-at ${looked_at}`;
    const nextStep = action === 'restore' ? restoreStep : 'leave out --dry-run';
    parts.push(`\nNothing has changed. To do it, ${nextStep}`);
  }
  return parts.join('\n');
}
