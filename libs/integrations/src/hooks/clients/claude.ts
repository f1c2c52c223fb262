import type { HookAdapter, HookEvent, HookEventType, LiveTranscript, Payload } from '../model.js';
import { buildHookEvent, parseObject, requireString, toObject, toText } from '../payload.js';
import { openClaudeTranscript } from '../transcript/claude.js';

/** In `auto` a classifier answers, and in `dontAsk` only allow rules do. */
export const attendedByMode = new Map<unknown, boolean>([
  ['default', true],
  ['acceptEdits', true],
  ['plan', true],
  ['auto', false],
  ['dontAsk', false],
  ['bypassPermissions', false],
]);

/** Codex and Gemini CLI send the same fields, except that Gemini CLI has no `permission_mode`. */
export function parseClaudeEvent(
  eventType: HookEventType,
  payload: Payload,
  openTranscript?: (path: string) => LiveTranscript,
): HookEvent {
  const transcriptPath = toText(payload.transcript_path);
  const { error, isError } = toObject(payload.tool_response);
  return buildHookEvent(
    eventType,
    {
      session: requireString(payload, 'session_id'),
      subagent: toText(payload.agent_id),
      cwd: toText(payload.cwd) ?? process.cwd(),
      attended: attendedByMode.get(payload.permission_mode),
      transcript: transcriptPath ? openTranscript?.(transcriptPath) : undefined,
    },
    {
      prompt: payload.prompt,
      isAutomated: !['user', 'sdk'].includes(toText(payload.source) ?? 'user'),
      isCompaction: payload.source === 'compact',
      call: () => ({
        tool: requireString(payload, 'tool_name'),
        input: parseObject(payload.tool_input ?? {}, 'tool_input'),
        id: toText(payload.tool_use_id),
      }),
      outcome:
        payload.hook_event_name === 'PostToolUseFailure' || error || isError
          ? 'failed'
          : 'executed',
      result: payload.tool_response ?? payload.error,
    },
  );
}

export const claude: HookAdapter = {
  eventTypes: {
    SessionStart: 'start',
    UserPromptSubmit: 'prompt',
    PreToolUse: 'call',
    PreSkillShellCommand: 'call',
    PostToolUse: 'result',
    PostToolUseFailure: 'result',
    Stop: 'stop',
    // A rejection without feedback ends the turn without `Stop`.
    SessionEnd: 'stop',
  },
  // A skill's shell command has no permission prompt and no transcript entry.
  parseEvent: (eventType, payload) =>
    parseClaudeEvent(
      eventType,
      payload,
      payload.hook_event_name === 'PreSkillShellCommand' ? undefined : openClaudeTranscript,
    ),
  askEvents: ['PreToolUse'],
  formatAnswer({ effect, agentMessage, userMessage, agentContext }, _eventType, eventName) {
    if (agentContext) {
      const hookSpecificOutput = { hookEventName: 'SessionStart', additionalContext: agentContext };
      return { systemMessage: userMessage, hookSpecificOutput };
    }
    if (effect === 'pass') return userMessage ? { systemMessage: userMessage } : undefined;
    return {
      systemMessage: userMessage,
      hookSpecificOutput: {
        hookEventName: eventName === 'PreSkillShellCommand' ? eventName : 'PreToolUse',
        permissionDecision: effect === 'approve' ? 'allow' : effect,
        permissionDecisionReason: agentMessage,
      },
    };
  },
};
