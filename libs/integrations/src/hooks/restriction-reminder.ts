import { escapeInvisible, truncateText } from '#common/text';
import type { RestrictionView } from '#contract';

/** Claude Code replaces a longer hook output with a preview. */
const reminderCharactersMax = 9_000;

const formatRestriction = ({ source, sentence }: RestrictionView): string =>
  source === 'inferred'
    ? `- The user said: "${escapeInvisible(sentence)}"`
    : `- ${escapeInvisible(sentence)}`;

/** The text that restates `restrictions` to the agent. Undefined if there are none. */
export function formatRestrictionReminder(restrictions: RestrictionView[]): string | undefined {
  if (restrictions.length === 0) return undefined;
  const lines = new Set(restrictions.map(formatRestriction));
  const heading = 'These restrictions are in force, and Standing stops calls that break them:';
  return truncateText([heading, ...lines].join('\n'), reminderCharactersMax);
}
