import { listAncestors, type RecordedChange } from '#guard';
import type { Call } from '#kernel';
import type { ContextReducer } from '../reducer.js';
import type { ContextEntry, ContextKey, ContextReader } from '../store/entries.js';
import { contextLimits, createKey } from '../store/entries.js';

interface PathChange {
  scope: string;
  session: string;
  tool: string;
  isAllowed: boolean;
}

type Outcome = RecordedChange['outcome'];

const getPathKey = (path: string): ContextKey<PathChange> => createKey('path', path);

/** The calls that copied, moved or linked something to `path`. */
const getCopyKey = (path: string): ContextKey<PathChange> => createKey('copy', path);

const getOutcomeKey = (decisionId: string): ContextKey<Outcome> => createKey('outcome', decisionId);

const manifestKey = createKey<string>('manifests');

/** Indexes each call that may have run by the paths that it changes. */
export const applyPathChanges: ContextReducer = (context, { event, data, decision }) => {
  if (event.type === 'decision' && event.verdict !== 'deny') {
    const { scope, session_id: session, tool } = event;
    const value = { scope, session, tool, isAllowed: event.verdict === 'allow' };
    const changes = (data.effects ?? []).filter(
      ({ action }) => action === 'write' || action === 'move',
    );
    for (const path of new Set(
      changes.map(({ resource }) => resource).concat(data.writes ?? [], data.copies ?? []),
    )) {
      context.add(getPathKey(path), value, { withPayload: true });
      if (path.endsWith('/package.json')) context.add(manifestKey, path);
    }
    for (const path of data.copies ?? [])
      context.add(getCopyKey(path), value, { withPayload: true });
  } else if (event.type === 'outcome' && decision?.guard.class !== 'read_only') {
    const { outcome, about } = event;
    if (outcome === 'executed' || outcome === 'failed' || outcome === 'blocked')
      context.add(getOutcomeKey(about), outcome);
  }
};

export const findOutcomeEntry = (
  context: ContextReader,
  decisionId: string,
): ContextEntry<Outcome> | undefined => context.get(getOutcomeKey(decisionId)).at(-1);

export const findOutcome = (context: ContextReader, decisionId: string): Outcome =>
  findOutcomeEntry(context, decisionId)?.value;

export const isCertain = (isAllowed: boolean, outcome: Outcome): boolean =>
  outcome === undefined ? isAllowed : outcome === 'executed';

/** Another scope may be on another machine, so its change is possible and never certain. */
function listChanges(
  context: ContextReader,
  call: Call,
  key: ContextKey<PathChange>,
): RecordedChange[] {
  const entries = context.get(key);
  return entries.map(({ eventId, seq, at, payload, value }, index) => {
    const outcome = findOutcome(context, eventId);
    const isSameScope = value.scope === call.scope;
    return {
      eventId,
      seq,
      at,
      tool: value.tool,
      payload,
      isSameSession: isSameScope && value.session === call.session_id,
      outcome,
      isCertain: isSameScope && isCertain(value.isAllowed, outcome),
      followsGap: index === 0 && entries.length >= contextLimits.entriesPerKey,
    };
  });
}

const omitEmpty = <Item>(items: Item[]): Item[] | undefined =>
  items.length > 0 ? items : undefined;

export const findPathChanges = (
  context: ContextReader,
  call: Call,
  path: string,
): RecordedChange[] | undefined => omitEmpty(listChanges(context, call, getPathKey(path)));

export const findDirectoryChanges = (
  context: ContextReader,
  call: Call,
  path: string,
): RecordedChange[] | undefined =>
  omitEmpty(
    listAncestors(path).flatMap((ancestor) => listChanges(context, call, getCopyKey(ancestor))),
  );

export function findWrittenManifests(
  context: ContextReader,
  _call: Call,
  root: string,
): string[] | undefined {
  const paths = new Set(context.get(manifestKey).map(({ value }) => value));
  return omitEmpty([...paths].filter((path) => path.startsWith(`${root}/`)));
}
