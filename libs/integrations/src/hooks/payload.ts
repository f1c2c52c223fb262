import { isJsonObject, parseJson } from '#common/json';
import type {
  CallResult,
  HookEvent,
  HookEventOrigin,
  HookEventType,
  Payload,
  ToolCall,
} from './model.js';
import { HookRequestError } from './model.js';

export const createPayloadError = (detail: string): HookRequestError =>
  new HookRequestError(400, `The client's payload cannot be read: ${detail}.`);

export { isJsonObject };

export const toText = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

export const toObject = (value: unknown): Payload => (isJsonObject(value) ? value : {});

/** `content` is an array of blocks or a single string. */
export const toContentBlocks = (content: unknown): Payload[] =>
  Array.isArray(content) ? content.map(toObject) : [{ text: content }];

export function tryParseJson(text: string): Payload | undefined {
  try {
    return parseJson(text) as Payload;
  } catch {
    return undefined;
  }
}

export function requireString(payload: Payload, field: string): string {
  const text = toText(payload[field]);
  if (text === undefined) throw createPayloadError(`${field} is missing`);
  return text;
}

/** Also accepts JSON text, which some clients send. */
export function parseObject(value: unknown, name: string): Payload {
  let parsed: unknown;
  try {
    parsed = typeof value === 'string' ? parseJson(value) : value;
  } catch {
    // Omit the parser's message: it quotes the input, which may contain a secret.
    throw createPayloadError(`${name} is not JSON`);
  }
  if (!isJsonObject(parsed)) throw createPayloadError(`${name} is not an object`);
  return parsed;
}

interface EventFields extends CallResult {
  prompt: unknown;
  isAutomated?: boolean;
  call: () => ToolCall;
  isCompaction?: boolean;
}

export function buildHookEvent(
  eventType: HookEventType,
  origin: HookEventOrigin,
  { prompt, isAutomated, isCompaction, call, outcome, result }: EventFields,
): HookEvent {
  if (eventType === 'start' || eventType === 'stop') return { ...origin, eventType, isCompaction };
  if (eventType !== 'prompt') return { ...origin, eventType, call: call(), outcome, result };
  if (typeof prompt !== 'string') throw createPayloadError('prompt is missing');
  return { ...origin, eventType, text: prompt, isAutomated };
}
