import { join } from 'node:path';
import type { CallStatus, LiveTranscript, Payload } from '../model.js';
import { toContentBlocks, toObject, toText } from '../payload.js';
import { readEntries } from './file.js';

const rejectionPrefix = "The user doesn't want to proceed with this tool use.";
const feedbackPrefix = 'To tell you how to proceed, the user said:\n';

/** Uses the fields that the client sets on `entry`, since a tool can return any `text`. */
function isRejectedByUser(entry: Payload, text: string, tool: string): boolean {
  const { decision, source } = toObject(entry.permissionDecision);
  // A headless run has the kind `user-rejected` too, with the source `config`.
  if (decision) return decision === 'reject' && String(source).startsWith('user_');
  if (!text.startsWith(rejectionPrefix) || text.includes('stopped while running')) return false;
  if (entry.toolDenialKind) return entry.toolDenialKind === 'user-rejected';
  // Older clients set neither field. Only an MCP server chooses how its error text starts.
  return typeof entry.toolUseResult === 'string' && !tool.startsWith('mcp__');
}

function extractFeedback(entry: Payload, text: string): string | undefined {
  if (entry.userFeedback) return toText(entry.userFeedback);
  // An SDK host's message is the whole result.
  if (!text.startsWith(rejectionPrefix)) return entry.holdsPersonsWords ? text : undefined;
  return text.split(feedbackPrefix)[1];
}

export function parseClaudeCallStatus(
  entry: Payload,
  id: string,
  tool: string,
): CallStatus | undefined {
  if (entry.type !== 'user') return undefined;
  const result = toContentBlocks(toObject(entry.message).content).find(
    ({ type, tool_use_id }) => type === 'tool_result' && tool_use_id === id,
  );
  if (!result) return undefined;
  const text = toText(toContentBlocks(result.content)[0]?.text) ?? '';
  return result.is_error && isRejectedByUser(entry, text, tool)
    ? { status: 'rejected', feedback: extractFeedback(entry, text) }
    : { status: 'ended' };
}

/** `path` is the main agent's file, also in a sub-agent's payload. */
export const openClaudeTranscript = (path: string): LiveTranscript => ({
  // The client flushes its transcript on a 100 ms timer.
  flushTimeoutMs: 500,
  findCallStatus({ id, tool, subagent }) {
    const agentPath = subagent
      ? join(path.replace(/\.jsonl$/, ''), 'subagents', `agent-${subagent}.jsonl`)
      : path;
    return readEntries(agentPath, id)
      .map((entry) => parseClaudeCallStatus(entry, id, tool))
      .findLast(Boolean);
  },
});
