import type { HookAdapter } from '../model.js';
import { openCodexTranscript } from '../transcript/codex.js';
import { claude, parseClaudeEvent } from './claude.js';

/** Codex treats `ask` and `allow` outputs as a hook failure. */
export const codex: HookAdapter = {
  ...claude,
  parseEvent: (eventType, payload) => parseClaudeEvent(eventType, payload, openCodexTranscript),
  askEvents: [],
  formatAnswer: (answer, eventType) =>
    answer.effect === 'approve' ? undefined : claude.formatAnswer(answer, eventType),
};
