import type { Turn } from '#contract';
import { isBlock, isToolResult } from './turns.js';

const linesAtEachEnd = 15;
/** Bounds text with few line breaks, such as minified JSON. */
const charactersAtEachEnd = 2_000;

function truncateMiddle(text: string): string {
  const start = text.slice(0, charactersAtEachEnd).split('\n').slice(0, linesAtEachEnd);
  const end = text.slice(-charactersAtEachEnd).split('\n').slice(-linesAtEachEnd);
  const head = start.join('\n').replace(/[\ud800-\udbff]$/, '');
  const tail = end.join('\n').replace(/^[\udc00-\udfff]/, '');
  if (head.length + tail.length >= text.length) return text;
  const middle = text.slice(head.length, text.length - tail.length);
  const lines = middle.split('\n').length - 2;
  const count = lines > 0 ? `${lines} lines` : `${middle.length} characters`;
  const shorter = `${head}\n[cut: ${count}]\n${tail}`;
  return shorter.length < text.length ? shorter : text;
}

/** Preserves tool arguments and signed thinking blocks, which providers reject if modified. */
function truncateContent(content: unknown): unknown {
  if (typeof content === 'string') return truncateMiddle(content);
  if (!Array.isArray(content)) return content;
  return content.map((block: unknown) => {
    if (!isBlock(block)) return block;
    if (block.type === 'text') return { ...block, text: truncateContent(block.text) };
    return isToolResult(block) ? { ...block, content: truncateContent(block.content) } : block;
  });
}

/** Removes the middle of long texts. Returns `turn` itself if the result is not shorter. */
export function truncateTurn(turn: Turn): Turn {
  const shorter = { ...turn, content: truncateContent(turn.content), _pruned: 'truncated' };
  return JSON.stringify(shorter).length < JSON.stringify(turn).length ? shorter : turn;
}
