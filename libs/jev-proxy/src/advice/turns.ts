import type { PruneReply, Turn } from '#contract';
import { redactJson } from '#redaction';

type Block = Record<string, unknown>;

const agentRoles = new Set(['assistant', 'ai', 'model']);
const toolRoles = new Set(['tool', 'function']);
const mediaTypes = new Set(['image', 'image_url', 'document', 'file', 'input_audio']);

export const isBlock = (value: unknown): value is Block =>
  typeof value === 'object' && value !== null;
export const getBlocks = (content: unknown): Block[] =>
  Array.isArray(content) ? content.filter(isBlock) : [];
export const isToolResult = (block: unknown): boolean => isBlock(block) && 'tool_use_id' in block;
export const isToolCall = ({ type }: Block): boolean =>
  typeof type === 'string' && type.endsWith('tool_use');
export const isAgentTurn = ({ role }: Turn): boolean => agentRoles.has(role.toLowerCase());
export const isToolTurn = ({ role }: Turn): boolean => toolRoles.has(role.toLowerCase());

/** True unless the turn is an agent's or a tool's, so that unknown roles are never pruned. */
export function isProtected(turn: Turn): boolean {
  const { content } = turn;
  const isOnlyResults = Array.isArray(content) && content.length > 0 && content.every(isToolResult);
  return !isAgentTurn(turn) && !isToolTurn(turn) && !isOnlyResults;
}

const containsMedia = (content: unknown): boolean =>
  getBlocks(content).some(
    (block) => mediaTypes.has(block.type as string) || containsMedia(block.content),
  );

/**
 * The turn as redacted text, or undefined if it is empty or contains media. Redaction must precede
 * chunking, which could split a secret.
 */
export function serializeTurn(turn: Turn): string | undefined {
  const { role, content, tool_calls, function_call } = turn;
  const parts = [content, tool_calls, function_call].filter((part) => part != null);
  if (parts.length === 0 || containsMedia(content)) return undefined;
  return `${getBlocks(content).some(isToolResult) ? 'tool' : role}: ${extractText(redactJson(parts))}`;
}

function extractText(part: unknown): string {
  if (Array.isArray(part)) return part.map(extractText).join('\n');
  if (!isBlock(part)) return typeof part === 'string' ? part : (JSON.stringify(part) ?? '');
  if (part.type === 'text') return extractText(part.text);
  if (part.type === 'thinking') return extractText(part.thinking);
  if (part.type === 'redacted_thinking') return '';
  if (isToolResult(part)) return extractText(part.content);
  return JSON.stringify(isToolCall(part) ? { call: part.name, input: part.input } : part);
}

/** Uses Jev's estimate of 3.8 characters per token. Other models differ. */
const estimateTokens = (turns: Turn[]): number =>
  Math.round(turns.reduce((sum, turn) => sum + JSON.stringify(turn).length, 0) / 3.8);

export function estimateTokenSavings(turns: Turn[], retainedTurns: Turn[]): PruneReply['tokens'] {
  const [before, after] = [estimateTokens(turns), estimateTokens(retainedTurns)];
  return { before, after, saved: before - after };
}
