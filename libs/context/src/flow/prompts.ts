import type { ContextReducer, PayloadData } from '../reducer.js';
import { type ContextKey, type ContextReader, createKey } from '../store/entries.js';

const getPromptsKey = (sessionId: string): ContextKey<true> => createKey('prompts', sessionId);

export const applyUserPrompts: ContextReducer = (context, { event }) => {
  if (event.type === 'instruction' && event.author === 'user')
    context.add(getPromptsKey(event.session_id), true, { withPayload: true });
};

export interface UserPrompt {
  eventId: string;
  task: string;
}

/** Newest first. Each payload is parsed only when it is reached. */
export const listUserPrompts = (
  context: ContextReader,
  sessionId: string,
): IteratorObject<UserPrompt> =>
  context
    .get(getPromptsKey(sessionId))
    .toReversed()
    .values()
    .map(({ eventId, payload = '{}' }) => ({
      eventId,
      task: (JSON.parse(payload) as PayloadData).task ?? '',
    }));

/** Returns a test of whether the user's prompts name a host, an account, an address or a package. */
export function createPromptMatcher(
  context: ContextReader,
  sessionId: string,
): (name: string) => boolean {
  let text: string | undefined;
  const loadText = (): string =>
    listUserPrompts(context, sessionId)
      .map(({ task }) => task)
      .toArray()
      .join('\n')
      .toLowerCase();
  return (name) => {
    const pattern = String.raw`(?<![\w-])${RegExp.escape(name.slice(0, 256))}(?![\w-]|\.\w)`;
    return new RegExp(pattern).test((text ??= loadText()));
  };
}
