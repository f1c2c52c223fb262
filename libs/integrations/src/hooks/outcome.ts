import type { OutcomeRequest } from '#contract';
import { isJsonObject } from './payload.js';
import { type CallResult, getErrorStatus, type HookService } from './model.js';

export type OutcomeTarget = Omit<OutcomeRequest, 'outcome' | 'result'>;

/** JSON takes at most 6 bytes for a character, so this fits in `limits.bodyBytes`. */
const resultCharactersMax = 1024 * 1024;

/** Joins the strings in `result`, and keeps the start and the end if that is too long. */
function flattenResult(result: unknown): string {
  const values = [result];
  for (const value of values) {
    if (Array.isArray(value) || isJsonObject(value))
      for (const child of Object.values(value)) values.push(child);
  }
  const text = values.filter((value) => typeof value === 'string').join('\n');
  if (text.length <= resultCharactersMax) return text;
  return `${text.slice(0, resultCharactersMax / 2)}\n${text.slice(-resultCharactersMax / 2)}`;
}

/** If the service rejects `result` as too large or too deeply nested, sends its text instead. */
export async function sendOutcome(
  service: HookService,
  target: OutcomeTarget,
  { outcome, result }: CallResult,
): Promise<void> {
  try {
    await service.recordOutcome({ ...target, outcome, result });
  } catch (error) {
    if (result === undefined || ![400, 413].includes(getErrorStatus(error) ?? 0)) throw error;
    await service.recordOutcome({
      ...target,
      outcome,
      result: flattenResult(result).toWellFormed(),
    });
  }
}
