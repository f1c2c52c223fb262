import type { HookAdapter, Payload } from '../model.js';
import { buildHookEvent, parseObject, requireString, toObject, toText } from '../payload.js';

/** Copilot's payload has no event name. */
export function inferCopilotEventName(payload: Payload): string {
  if ('toolResult' in payload) return 'postToolUse';
  if ('toolName' in payload) return 'error' in payload ? 'postToolUseFailure' : 'preToolUse';
  if ('prompt' in payload) return 'userPromptSubmitted';
  return 'source' in payload ? 'sessionStart' : 'preToolUse';
}

const parseToolInput = ({ toolName, toolArgs }: Payload): Payload =>
  toolName === 'apply_patch' && typeof toolArgs === 'string' && !toolArgs.startsWith('{')
    ? { command: toolArgs }
    : parseObject(toolArgs ?? {}, 'toolArgs');

/** A shell command's `resultType` is `success` for every exit code. */
function isFailure(payload: Payload): boolean {
  const { resultType, textResultForLlm: text } = toObject(payload.toolResult);
  const hasExitCode = /with exit code [1-9]\d{0,2}>$/.test(toText(text) ?? '');
  return 'error' in payload || resultType === 'failure' || hasExitCode;
}

/** Copilot shows the user and the agent the same text, so this omits the repair command. */
const formatExplainHint = (id: string): string =>
  `The user, not you, can look it up: standing explain ${id}`;

export const copilot: HookAdapter = {
  eventTypes: {
    sessionStart: 'start',
    userPromptSubmitted: 'prompt',
    preToolUse: 'call',
    postToolUse: 'result',
    postToolUseFailure: 'result',
  },
  parseEvent: (eventType, payload) =>
    buildHookEvent(
      eventType,
      {
        session: requireString(payload, 'sessionId'),
        parentSession: toText(payload.parentAgentId),
        subagent: toText(payload.agentId),
        cwd: toText(payload.cwd) ?? process.cwd(),
      },
      {
        prompt: payload.prompt,
        call: () => ({ tool: requireString(payload, 'toolName'), input: parseToolInput(payload) }),
        outcome: isFailure(payload) ? 'failed' : 'executed',
        result: payload.toolResult ?? payload.error,
      },
    ),
  askEvents: ['preToolUse'],
  formatAnswer({ effect, agentMessage, decisionId, agentContext }) {
    if (effect === 'pass') return agentContext ? { additionalContext: agentContext } : undefined;
    const reason = decisionId ? `${agentMessage} ${formatExplainHint(decisionId)}` : agentMessage;
    const permissionDecision = effect === 'approve' ? 'allow' : effect;
    return { permissionDecision, permissionDecisionReason: reason };
  },
};
