import type { HookAdapter } from '../model.js';
import { toObject } from '../payload.js';
import { claude, parseClaudeEvent } from './claude.js';

/** Gemini CLI appends this line to a prompt, then the content of each `@file` and MCP resource. */
const referencedContentHeader = '\n--- Content from referenced files ---';

const exitCodePattern = /^Exit Code: [1-9]/m;

export const gemini: HookAdapter = {
  ...claude,
  eventTypes: {
    SessionStart: 'start',
    BeforeAgent: 'prompt',
    BeforeTool: 'call',
    AfterTool: 'result',
  },
  parseEvent(eventType, payload) {
    const event = parseClaudeEvent(eventType, payload);
    if (event.eventType === 'result' && event.call.tool === 'run_shell_command') {
      const isFailure = exitCodePattern.test(String(toObject(event.result).llmContent));
      return isFailure ? { ...event, outcome: 'failed' } : event;
    }
    if (event.eventType !== 'prompt') return event;
    return { ...event, text: event.text.split(referencedContentHeader, 1)[0]! };
  },
  // `ask` hangs in headless mode, which the payload does not identify.
  askEvents: [],
  formatAnswer(answer, eventType) {
    const { effect, agentMessage, userMessage } = answer;
    if (effect === 'deny')
      return { decision: 'deny', reason: agentMessage, systemMessage: userMessage };
    return effect === 'pass' ? claude.formatAnswer(answer, eventType) : undefined;
  },
};
