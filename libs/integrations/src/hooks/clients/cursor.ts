import { resolve } from 'node:path';
import { computeShortDigest } from '../ids.js';
import type { CallOutcome, HookAdapter, Payload, ToolCall } from '../model.js';
import { buildHookEvent, isJsonObject, parseObject, requireString, toText } from '../payload.js';

const getWorkspaceRoot = ({ workspace_roots: roots }: Payload): string | undefined =>
  Array.isArray(roots) ? toText(roots[0]) : undefined;

/** Whether `beforeShellExecution` or `beforeMCPExecution` follows `preToolUse` for `tool`. */
const hasFollowUpEvent = (tool: string): boolean => tool === 'Shell' || tool.startsWith('MCP:');

function getToolName(payload: Payload): string {
  if (payload.hook_event_name === 'beforeShellExecution') return 'Shell';
  const name = requireString(payload, 'tool_name');
  return payload.hook_event_name === 'beforeMCPExecution' ? `MCP:${name}` : name;
}

/** Both events of a call yield the same input and id, so the call is decided once. */
function parseToolCall(payload: Payload): ToolCall {
  const tool = getToolName(payload);
  const args = parseObject(payload.tool_input ?? {}, 'tool_input');
  if (!hasFollowUpEvent(tool)) return { tool, input: args, id: toText(payload.tool_use_id) };
  const input =
    tool === 'Shell' ? { command: requireString({ ...payload, ...args }, 'command') } : args;
  const generationId = toText(payload.generation_id);
  const id = generationId && computeShortDigest(JSON.stringify([generationId, tool, input]));
  return { tool, input, id };
}

function resolveCwd(payload: Payload): string {
  const { tool_name, tool_input, cwd } = payload;
  const shell = tool_name === 'Shell' && isJsonObject(tool_input) ? tool_input : {};
  const shellCwd = toText(shell.cwd) ?? toText(shell.working_directory);
  return resolve(getWorkspaceRoot(payload) ?? '', toText(cwd) ?? '', shellCwd ?? '');
}

function getOutcome({ hook_event_name, failure_type }: Payload): CallOutcome {
  if (hook_event_name !== 'postToolUseFailure') return 'executed';
  return failure_type === 'permission_denied' ? 'blocked' : 'failed';
}

export const cursor: HookAdapter = {
  eventTypes: {
    sessionStart: 'start',
    beforeSubmitPrompt: 'prompt',
    preToolUse: 'call',
    beforeShellExecution: 'call',
    beforeMCPExecution: 'call',
    postToolUse: 'result',
    postToolUseFailure: 'result',
  },
  parseEvent: (eventType, payload) =>
    buildHookEvent(
      eventType,
      {
        session: requireString(payload, 'conversation_id'),
        parentSession: toText(payload.parent_conversation_id),
        subagent: toText(payload.subagent_id),
        cwd: resolveCwd(payload),
        root: getWorkspaceRoot(payload),
      },
      {
        prompt: payload.prompt,
        call: () => parseToolCall(payload),
        outcome: getOutcome(payload),
        result: payload.tool_output ?? payload.error_message,
      },
    ),
  // Cursor runs the call on `ask` in several modes, which the payload does not identify.
  askEvents: [],
  // With `failClosed`, empty output is a hook failure.
  formatAnswer(answer, eventType) {
    const { effect, agentMessage: agent_message, userMessage: user_message } = answer;
    if (eventType === 'result') return {};
    if (eventType !== 'call')
      return { continue: true, user_message, additional_context: answer.agentContext };
    return { permission: agent_message ? effect : 'allow', user_message, agent_message };
  },
};
