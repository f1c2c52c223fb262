import { adviceLimits, type Turn } from '#contract';
import { redactPrompt } from '#redaction';
import { truncateText } from '#common/text';
import { getBlocks } from './turns.js';

/** More than one, because the last message may be only "go on". */
const recentMessageCount = 3;
/** Messages that Claude Code generates with the role `user`. */
const generatedMessagePattern =
  /^(?:<(?:local-)?command-|<system-reminder>|<task-notification>|\[Request interr)/;

/** Joins the first and the most recent user messages. Empty if there are none. */
export function inferGoal(turns: Turn[]): string {
  const messages = turns
    .filter(({ role }) => /^(?:user|human)$/i.test(role))
    .flatMap(({ content }) => [content, ...getBlocks(content).map(({ text }) => text)])
    .filter((text): text is string => typeof text === 'string' && text.trim() !== '')
    .filter((text) => !generatedMessagePattern.test(text.trimStart()));
  const maxMessageLength = adviceLimits.goalCharacters / (recentMessageCount + 1) - 1;
  return [...messages.slice(0, 1), ...messages.slice(1).slice(-recentMessageCount)]
    .map((text) => truncateText(redactPrompt(text), maxMessageLength))
    .join('\n');
}
