// What a payload stores about a call's file changes, so that later calls can follow them.
import { deriveCreations, isContextQuestion, type PayloadData } from '#context';
import {
  type Answers,
  getQuestionKey,
  type FileWrite,
  type Guard,
  type GuardResult,
  indexedPathCountMax,
} from '#guard';
import { isHighRiskClass } from '#kernel';
import { redactText } from '#redaction';
import type { ToolCallInput } from './classify.js';

function listPaths(writes: FileWrite[]): string[] | undefined {
  const paths = [...new Set(writes.map(({ path }) => path))].slice(0, indexedPathCountMax);
  return paths.length > 0 ? paths.map(redactText) : undefined;
}

export function getFileRecords(input: ToolCallInput['input'], result: GuardResult): PayloadData {
  const { aliases, fileWrites, effects } = result;
  const creations = deriveCreations(input, result);
  const redacted = aliases.slice(0, indexedPathCountMax).map(({ type, path, origin, source }) => ({
    type,
    path: redactText(path),
    origin: redactText(origin),
    source: source && redactText(source),
  }));
  const hasWildcard = effects.some(
    ({ action, resource }) => action === 'write' && resource === '*',
  );
  return {
    aliases: redacted.length > 0 ? redacted : undefined,
    creations: creations && { ...creations, paths: creations.paths.map(redactText) },
    copies: listPaths(fileWrites.filter(({ source }) => source)),
    writes: hasWildcard ? listPaths(fileWrites) : undefined,
  };
}

/** The high-risk rule that the written text matches as a script, if its redacted form does not. */
export function findRedactedRule(
  guard: Guard,
  { tool, input, location }: ToolCallInput,
  redactedInput: Record<string, unknown>,
  fileWrites: FileWrite[],
): string | undefined {
  if (redactedInput === input || fileWrites.length === 0) return undefined;
  const classifyWrites = (value: Record<string, unknown>): GuardResult => {
    const texts = new Set(guard.call(tool, value, location).fileWrites.map(({ added }) => added));
    return guard.command([...texts].join('\n'), location);
  };
  const original = classifyWrites(input);
  if (!isHighRiskClass(original.class)) return undefined;
  return classifyWrites(redactedInput).class === original.class ? undefined : original.rule;
}

const inspectedCountMax = 64;

/** By question, a digest of each answer that inspection gave. The files' text is not stored. */
export function summarizeInspection(
  { questions }: GuardResult,
  answers: Answers | undefined,
  computeDigest: (text: string) => string,
): Record<string, string> | undefined {
  const keys = questions
    .filter((question) => !isContextQuestion(question))
    .map(getQuestionKey)
    .filter((key) => answers?.values[key] !== undefined);
  if (keys.length === 0) return undefined;
  const toEntry = (key: string): [string, string] => [
    redactText(key),
    computeDigest(JSON.stringify(answers!.values[key])),
  ];
  return Object.fromEntries(keys.slice(0, inspectedCountMax).map(toEntry));
}
