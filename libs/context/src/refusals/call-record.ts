// What a later Yes or No to a call would be about. Only the call's own event stores its paths, so
// that erasing its payload removes them.
import type { Effect } from '#guard';
import type { ContextFinding, ContextMatch, DecisionEvent } from '#kernel';
import type { ContextReducer, PayloadData } from '../reducer.js';
import { type ContextKey, type ContextReader, createKey, dayMs } from '../store/entries.js';
import { resolveWorkspace } from '../workspaces.js';
import type { CallSite } from './repositories.js';

/** The kind of a match with an explicit restriction, which is no evidence. */
export const explicitKind = 'explicit_restriction';

type Objection = Pick<ContextFinding, 'kind' | 'rule' | 'cause'>;

export interface RecordedEffect extends Effect {
  program: string;
  /** The context's findings and explicit restrictions that matched it. */
  objections?: Objection[];
}

export interface CallRecord extends CallSite {
  scope: string;
  session: string;
  rules: string[];
  commands: string[];
  /** Only the effects that mattered. */
  effects: RecordedEffect[];
  /** The call was flagged for no effect in particular, so its `commands` are what mattered. */
  isOpaque: boolean;
  isGranted: boolean;
}

const getRecordKey = (decisionId: string): ContextKey<CallRecord> => createKey('call', decisionId);

export const findCallRecord = (context: ContextReader, id: string): CallRecord | undefined =>
  context.get(getRecordKey(id))[0]?.value;

const consequentialActions = new Set(['delete', 'push', 'deploy', 'pay']);

/** A No to any other effect of an unflagged call mostly means "do it differently". */
export const isConsequential = ({ action, reach }: Effect): boolean =>
  consequentialActions.has(action) ||
  (action === 'merge' ? reach !== undefined : reach === 'external' && action !== 'write');

/** A match that names no effect is about the whole call. */
export const coversEffect = ({ effects }: ContextMatch, index: number): boolean =>
  effects?.includes(index) ?? true;

/** A read-only call has no `signature`, and is never refused. */
export const applyCallRecords: ContextReducer = (context, { event, data }) => {
  if (event.type !== 'decision' || !data.signature) return;
  if (event.verdict === 'allow' && !event.attended) return;
  const { scope, session_id: session, guard, reason } = event;
  const isFlagged =
    event.verdict !== 'allow' &&
    event.evidence.some(({ source, admission }) => source !== 'context' && admission !== 'reject');
  const effects = selectEffects(event, data, isFlagged);
  const { commands } = data.signature;
  const isRepeated = event.context?.stops?.some((stop) => stop.effects === undefined) ?? false;
  const isOpaque =
    (isFlagged || isRepeated) &&
    commands.length > 0 &&
    !effects.some((effect) => effect.rule ?? effect.objections ?? isConsequential(effect));
  if (effects.length === 0 && !isOpaque) return;
  const rules = [guard.rule ?? [], guard.also ?? []].flat();
  const origin = {
    scope,
    session,
    workspace: resolveWorkspace(data),
    pushDirectories: data.pushDirectories,
  };
  const record = { ...origin, rules, commands, effects, isOpaque, isGranted: reason === 'granted' };
  // A Yes lasts for the session. An allowed call's record serves only a No.
  const options = event.verdict === 'allow' ? { lifetimeMs: 2 * dayMs } : undefined;
  context.add(getRecordKey(event.id), record, options);
};

function selectEffects(
  { context, reason }: DecisionEvent,
  { effects = [], signature }: PayloadData,
  isFlagged: boolean,
): RecordedEffect[] {
  const { findings = [], restrictions = [], stops = [] } = context ?? {};
  const explicit = restrictions.map((match) => ({ ...match, kind: explicitKind }));
  const objections = [...findings.filter(({ kind }) => kind !== 'circumvention'), ...explicit];
  const recorded = effects.map((effect, index): RecordedEffect => {
    const own = objections
      .filter((match) => coversEffect(match, index))
      .map(({ kind, rule, cause }) => ({ kind, rule, cause }));
    const program = signature!.programs[index]!;
    return { ...effect, program, ...(own.length > 0 && { objections: own }) };
  });
  const repeated = new Set([...findings, ...stops].flatMap((match) => match.effects ?? []));
  const matched = recorded.filter(
    (effect, index) => effect.rule ?? effect.objections ?? repeated.has(index),
  );
  if (matched.length > 0) return matched;
  const consequential = recorded.filter(isConsequential);
  if (reason === 'external_effect') return recorded.filter(({ reach }) => reach === 'external');
  return isFlagged && consequential.length === 0
    ? recorded.filter(({ action }) => action !== 'read')
    : consequential;
}
