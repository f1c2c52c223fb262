import type { JsonLine } from './lines.js';

export type TranscriptTurn = { role: string; content: unknown };

interface Message {
  id?: unknown;
  role?: unknown;
  content?: unknown;
}

/** Yields turns in file order, and merges the blocks of a reply that span several lines. */
export async function* readClaudeTurns(
  entries: AsyncIterable<JsonLine>,
): AsyncGenerator<TranscriptTurn> {
  let pending: { id: unknown; turn: TranscriptTurn } | undefined;
  let isSubAgent: boolean | undefined;
  for await (const entry of entries) {
    const { id, role, content } = extractMessage(entry) ?? {};
    if (typeof role !== 'string' || content === undefined) continue;
    // Older clients write a sub-agent's turns into the main file; newer ones give it its own.
    isSubAgent ??= entry.isSidechain === true;
    if (entry.isSidechain === true && !isSubAgent) continue;
    const blocks = id !== undefined && pending?.id === id ? pending.turn.content : undefined;
    if (Array.isArray(blocks) && Array.isArray(content)) {
      for (const block of content) blocks.push(block);
      continue;
    }
    if (pending) yield pending.turn;
    pending = { id, turn: { role, content } };
  }
  if (pending) yield pending.turn;
}

function extractMessage({ type, message, content, attachment }: JsonLine): Message | undefined {
  if (typeof message === 'object' && message !== null) return message;
  if (type === 'system') return { role: 'system', content };
  // A prompt that the user queued while the agent was running.
  const queued = attachment as { type?: unknown; prompt?: unknown } | undefined;
  return queued?.type === 'queued_command' ? { role: 'user', content: queued.prompt } : undefined;
}
