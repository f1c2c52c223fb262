// The paths that a session created. Past the context's limit the oldest are forgotten, which only asks more.
import { type CallInterval, type ContextAnswers, type GuardResult, isWithin } from '#guard';
import type { Call } from '#kernel';
import type { ContextReducer } from '../reducer.js';
import { type ContextKey, type ContextReader, createKey } from '../store/entries.js';
import { findOutcomeEntry, isCertain } from './changes.js';

/** What shows that the paths are new: inspection before the call, its success, or its result. */
export interface Creations {
  paths: string[];
  proof: 'inspection' | 'success' | 'result';
}

const pathCountMax = 32;

/** A lone `mkdir` without options, or one that starts an `&&` list, fails if its directory exists. */
const exclusiveMkdir = /^mkdir(?: +[\w./][\w./-]*)+ *(?:$|&&(?:[^;|&\n]|&&)*$)/;

const getCreationsKey = ({
  session_id,
  scope,
}: Call): ContextKey<Creations & { isAllowed: boolean }> =>
  createKey('creations', session_id, scope);

/** The start time of each call that ran after the session's first creation. An entry's `at` is its end. */
const getStartTimesKey = ({ session_id, scope }: Call): ContextKey<number> =>
  createKey('start_times', session_id, scope);

const getReportKey = (decisionId: string): ContextKey<true> => createKey('created', decisionId);

export function deriveCreations(
  input: Record<string, unknown>,
  result: GuardResult,
): Creations | undefined {
  const { newPaths, fileWrites, commands } = result;
  if (newPaths.length > 0) return { paths: newPaths.slice(0, pathCountMax), proof: 'inspection' };
  if (fileWrites.length === 0) return undefined;
  if (commands.length === 0)
    return fileWrites.length === 1 && fileWrites[0]!.isWhole
      ? { paths: [fileWrites[0]!.path], proof: 'result' }
      : undefined;
  if (typeof input.command !== 'string' || !exclusiveMkdir.test(input.command)) return undefined;
  const directories = fileWrites.slice(0, Math.min(commands[0]!.length - 1, pathCountMax));
  return { paths: directories.map(({ path }) => path), proof: 'success' };
}

/** Whether the result of a client's write tool says that the file is new. */
export const reportsCreation = (result: unknown): boolean =>
  typeof result === 'string'
    ? result.startsWith('File created successfully')
    : (result as { type?: unknown } | undefined)?.type === 'create';

export const applyCreations: ContextReducer = (context, { event, data, decision }) => {
  if (event.type === 'decision' && event.verdict !== 'deny' && data.creations)
    context.add(getCreationsKey(event), {
      ...data.creations,
      isAllowed: event.verdict === 'allow',
    });
  if (event.type !== 'outcome' || !decision) return;
  if (data.created) context.add(getReportKey(event.about), true);
  const mayHaveWritten =
    decision.guard.class !== 'read_only' &&
    (event.outcome === 'executed' || event.outcome === 'failed');
  if (mayHaveWritten && context.get(getCreationsKey(decision)).length > 0)
    context.add(getStartTimesKey(decision), decision.at);
};

export function findCreations(
  context: ContextReader,
  call: Call,
  path: string,
): ContextAnswers['creations'] | undefined {
  const creations = context.get(getCreationsKey(call)).flatMap(({ eventId, at, value }) => {
    const paths = value.paths.filter(
      (created) => isWithin(path, created) || isWithin(created, path),
    );
    if (paths.length === 0) return [];
    const { value: outcome, at: end } = findOutcomeEntry(context, eventId) ?? {};
    const isProven = {
      inspection: () => outcome === 'failed' || isCertain(value.isAllowed, outcome),
      success: () => outcome === 'executed',
      result: () => context.get(getReportKey(eventId)).length > 0,
    }[value.proof]();
    if (!isProven) return [];
    const intervals = context
      .get(getStartTimesKey(call))
      .filter(({ value: start }) => start > at)
      .map((entry): CallInterval => ({ start: entry.value, end: entry.at }))
      .concat({ start: at, end });
    const isInspected = value.proof === 'inspection';
    return paths.map((created) => ({ path: created, intervals, isInspected }));
  });
  return creations.length > 0 ? creations : undefined;
}
