import {
  type CallResult,
  type HookEventOrigin,
  type Prompt,
  type ToolCall,
} from '#integrations/hooks';

export type TranscriptPayload =
  | ({ eventType: 'prompt' } & Prompt)
  /** `identity` is equal across the copies of a call in forked or resumed sessions. */
  | { eventType: 'call'; call: ToolCall; identity: string; callId?: string; attended?: boolean }
  | ({ eventType: 'result'; callId: string } & CallResult);

export type SessionEvent = TranscriptPayload &
  Pick<HookEventOrigin, 'session' | 'subagent' | 'cwd' | 'root'>;

/** A prompt, call or result, in the form that the client sends to its hook. */
export type TranscriptEvent = SessionEvent & { client: 'claude' | 'codex'; atMs: number };

/** Placeholder for a missing cwd, so that no real path is inside the workspace. */
export const unknownDirectory = '/unknown';

export function toPromptPayloads(texts: unknown[], isAutomated = false): TranscriptPayload[] {
  const text = texts.filter((item) => typeof item === 'string').join('\n');
  return text.trim() === '' ? [] : [{ eventType: 'prompt', text, isAutomated }];
}

/** The user's No is the outcome `blocked`, whose text is no result of the tool. */
export const toResultPayload = (
  callId: string,
  status: 'rejected' | 'failed' | 'ended',
  result: unknown,
): TranscriptPayload =>
  status === 'rejected'
    ? { eventType: 'result', callId, outcome: 'blocked' }
    : { eventType: 'result', callId, outcome: status === 'failed' ? 'failed' : 'executed', result };
