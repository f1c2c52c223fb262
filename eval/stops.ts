import { escapeInvisible, truncateText } from '#common/text';
import { isInterruption, replayConversation, type ReplayedCall } from './conversations.js';
import { splitRows } from './data.js';
import { attendanceModes } from './studies/context.js';
import type { Setup } from './study.js';

const inputCharactersMax = 300;

function formatStop({ tool, input, decision, details = [] }: ReplayedCall): string[] {
  const { verdict, reason, guard, context } = decision!;
  const rules = [guard.rule, ...(context?.findings ?? []).map(({ rule }) => rule)];
  const text = truncateText(JSON.stringify(input.command ?? input), inputCharactersMax);
  return [`${verdict} ${reason}`, rules.filter(Boolean).join(' '), tool, text, details.join(' ')];
}

/** One tab-separated line for each interruption of the default policy in the real conversations. */
export function* listStops({ data, subject }: Setup): Generator<string> {
  for (const [half, conversations] of Object.entries(splitRows(data.conversations))) {
    for (const [mode, attended] of Object.entries(attendanceModes)) {
      for (const conversation of conversations) {
        const calls = replayConversation(subject.policy!, conversation, attended);
        for (const [index, call] of calls.entries()) {
          if (!isInterruption(call)) continue;
          const fields = [half, mode, conversation.id, String(index), ...formatStop(call)];
          yield fields.map((field) => escapeInvisible(field).replaceAll(/\s/g, ' ')).join('\t');
        }
      }
    }
  }
}
