import { homedir } from 'node:os';
import { join } from 'node:path';
import { claude } from './clients/claude.js';
import { codex } from './clients/codex.js';
import { copilot, inferCopilotEventName } from './clients/copilot.js';
import { cursor } from './clients/cursor.js';
import { gemini } from './clients/gemini.js';
import { isHookRegistered } from './clients/registration.js';
import { convertAskToDeny, createFailureAnswer, governHookEvent, passAnswer } from './govern.js';
import type { HookAdapter, HookAnswer, HookEventType, Payload } from './model.js';
import { createPayloadError, parseObject, requireString } from './payload.js';
import type { HookContext } from './session.js';

export const hookAdapters = { claude, codex, gemini, cursor, copilot };

export type HookClient = keyof typeof hookAdapters;

export interface HookReply {
  /** In the client's format. Undefined means no objection. */
  output: Payload | undefined;
  answer: HookAnswer;
}

/** The text of a command hook's streams. `stdout` is at most one line. */
export const formatHookOutput = (
  client: HookClient,
  { output, answer }: HookReply,
): { stdout: string; stderr: string } => ({
  stdout: output ? JSON.stringify(output) : '',
  // Copilot's output has no user-only field.
  stderr: client === 'copilot' ? (answer.userMessage ?? '') : '',
});

/** Cursor runs Claude Code's hooks too, with its own payloads. */
export const identifyClient = (registeredClient: HookClient, payload: Payload): HookClient =>
  registeredClient === 'claude' && 'conversation_id' in payload ? 'cursor' : registeredClient;

/** Copilot also runs a project's Claude Code hooks, and adds `timestamp` to their payloads. */
const isFromCopilot = (payload: Payload): boolean =>
  'timestamp' in payload &&
  !('tool_use_id' in payload) &&
  !('permission_mode' in payload) &&
  process.env.COPILOT_CLI !== undefined;

function hasCopilotHook({ cwd }: Payload): boolean {
  const directories = [
    process.env.COPILOT_HOME ?? join(homedir(), '.copilot'),
    join(String(cwd), '.github'),
  ];
  return directories.some((directory) =>
    isHookRegistered(join(directory, 'hooks', 'standing.json'), 'copilot', 'preToolUse'),
  );
}

const findEventType = ({ eventTypes }: HookAdapter, name: string): HookEventType | undefined =>
  Object.hasOwn(eventTypes, name) ? eventTypes[name] : undefined;

/** A missing or unknown `eventName` is treated as a call, so that it fails closed. */
export function createFailureReply(
  client: HookClient,
  eventName: string | undefined,
  error: unknown,
): HookReply {
  const eventType = findEventType(hookAdapters[client], eventName ?? '') ?? 'call';
  const answer = createFailureAnswer(eventType, error);
  return { answer, output: hookAdapters[client].formatAnswer(answer, eventType, eventName) };
}

/** `body` is JSON text or a parsed object. Never throws. */
export async function handleHookPayload(
  createContext: (client: HookClient) => HookContext,
  registeredClient: HookClient,
  body: unknown,
  eventName?: string,
): Promise<HookReply> {
  let client = registeredClient;
  try {
    const payload = parseObject(body, 'it');
    client = identifyClient(client, payload);
    if (client === 'copilot') eventName ??= inferCopilotEventName(payload);
    eventName ??= requireString(payload, 'hook_event_name');
    const adapter = hookAdapters[client];
    const eventType = findEventType(adapter, eventName);
    if (!eventType && /^(?:pre|before)tool(?:use)?$/i.test(eventName)) {
      throw createPayloadError(`${eventName} is not an event of ${client}`);
    }
    const isRunByCopilot = client === 'claude' && isFromCopilot(payload);
    if (!eventType || (isRunByCopilot && hasCopilotHook(payload))) {
      return { answer: passAnswer, output: adapter.formatAnswer(passAnswer, 'call') };
    }
    let answer = await governHookEvent(
      createContext(isRunByCopilot ? 'copilot' : client),
      adapter.parseEvent(eventType, payload),
    );
    if (!adapter.askEvents.includes(eventName)) answer = convertAskToDeny(answer);
    return { answer, output: adapter.formatAnswer(answer, eventType, eventName) };
  } catch (error) {
    return createFailureReply(client, eventName, error);
  }
}
