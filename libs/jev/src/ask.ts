import { z } from 'zod';
import { redactJson, redactText } from '#redaction';
import { JevClient } from './client.js';
import { JevFailure } from './failure.js';
import type { Ask, JevRequest, Question } from '#contract/jev';
import { type JevSettings, resolveJevSettings } from './settings.js';

/** Keys are echoed in the answer, so a key with a secret is rejected instead of redacted. */
function redactRecord<T>(record: Record<string, T>, redact: (value: T) => T): Record<string, T> {
  return Object.fromEntries(
    Object.entries(record).map(([name, value]) => [requireNoSecret(name), redact(value)]),
  );
}

function requireNoSecret(name: string): string {
  if (redactText(name) !== name) throw new JevFailure('secret_in_name');
  return name;
}

/** Descriptions are redacted one by one: the label `password` does not mark a secret. */
function redactQuestion({ type, instructions, criteria }: Question): Question {
  return {
    type,
    instructions: redactJson(instructions),
    criteria: Array.isArray(criteria)
      ? criteria.map(redactJson)
      : criteria && redactRecord<unknown>(criteria, redactJson),
  } as Question;
}

export const redactRequest = ({ state, questions, model }: JevRequest): JevRequest => ({
  state: redactJson(state),
  questions: redactRecord(questions, redactQuestion),
  model: model && requireNoSecret(model),
});

// Strict, since a misspelled `baseUrl` would send the key and the text to the default host.
const settingsSchema = z.strictObject({
  apiKey: z.string().trim().min(1),
  baseUrl: z.string().optional(),
  model: z.string().optional(),
  deadlineMs: z.number().optional(),
  inFlightMax: z.number().optional(),
  stateCharsMax: z.number().optional(),
});

/** Calls Jev from this process, with secrets redacted and no cache. */
export function createAsk(settings: JevSettings): Ask {
  const { data, error } = settingsSchema.safeParse(settings);
  if (error) {
    const settingNames = Object.keys(settingsSchema.shape).join(', ');
    throw new TypeError(`createAsk takes ${settingNames}.\n${z.prettifyError(error)}`);
  }
  const resolved = resolveJevSettings(data);
  const client = new JevClient(resolved);
  return async (request) => {
    const answers = await client.ask(redactRequest(request), { apiKey: resolved.apiKey });
    return { ...answers, cached: false };
  };
}
