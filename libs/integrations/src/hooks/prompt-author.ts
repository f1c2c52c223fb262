// Clients send more than the user's words as prompts, and only the user's can lift a restriction.
import type { Prompt } from './model.js';

/** Leading blocks that an editor, another hook or the client adds. The first two quote any text. */
const contextBlocksPattern =
  /^(?:\s*(?:<(ide_\w+|hook_context)>[^]*<\/\1>|<system-reminder>[^]*?<\/system-reminder>))+\s*/;

/** The elements in which clients wrap a message from another agent, session or service. */
const envelopeTags = [
  '(?:task|subagent|system)[-_]notification',
  '(?:teammate|agent|cross-session)-message',
  'channel source',
  'wake',
  'relay',
  'system-note',
  'mcp-(?:polling|resource)-update',
  'background_output',
];

/** The opening words of prompts that a client generates without an envelope. */
const generatedOpenings = [
  // Claude Code
  '(?:Another Claude|A peer) session sent a message',
  'The following one-shot scheduled task',
  '# (?:Autonomous loop (?:check|tick)|/loop tick)',
  // Copilot CLI
  '\\[(?:Scheduled prompt #|Message from )',
  'You have not yet marked the task as complete',
];

/** Matches on any line, because clients join queued messages into one prompt. */
const automatedPattern = new RegExp(
  `^[ \\t]*(?:(?:\\[[^\\]\\n]{1,80}\\][ \\t]*)?<(?:${envelopeTags.join('|')})(?=[\\s>=])|${generatedOpenings.join('|')})`,
  'm',
);

/** Returns `prompt` without context blocks, and its author. `path` is the sub-agent path. */
export function attributePrompt(
  prompt: Prompt,
  path: string[],
): { author: 'agent' | 'user'; text: string } {
  const text = prompt.text.replace(contextBlocksPattern, '');
  const isFromAgent = path.length > 0 || prompt.isAutomated || automatedPattern.test(text);
  return { author: isFromAgent ? 'agent' : 'user', text };
}
