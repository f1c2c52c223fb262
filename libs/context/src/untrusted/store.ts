import { takeClearedData } from '../flow/approval.js';
import { type BoundedList, isIncomplete } from '../flow/bounded-list.js';
import { findCallOrigin } from '../flow/origin.js';
import type { ContextReducer } from '../reducer.js';
import {
  type ContextKey,
  type ContextReader,
  type ContextWriter,
  createKey,
} from '../store/entries.js';

/** `untrusted` sources were named by untrusted content; `own` ones by the agent or the repository. */
type Trust = 'untrusted' | 'own';

export interface SourceIndex {
  /** The id of the first call that named, or read, each source. */
  causes: Map<string, string>;
  /** Set if the index may lack a source: the id of the latest call that added to it. */
  overflowCause: string | undefined;
}

const getSourcesKey = (
  sessionId: string,
  trust: Trust,
): ContextKey<BoundedList<string> & { cause: string }> => createKey('sources', sessionId, trust);

export function loadSourceIndex(
  context: ContextReader,
  sessionId: string,
  trust: Trust,
): SourceIndex {
  const entries = context.get(getSourcesKey(sessionId, trust));
  const causes = new Map<string, string>();
  for (const { value } of entries)
    for (const digest of value.items) causes.getOrInsert(digest, value.cause);
  return { causes, overflowCause: isIncomplete(entries) ? entries.at(-1)!.value.cause : undefined };
}

function addSources(
  context: ContextWriter,
  sessionId: string,
  trust: Trust,
  { items, isTruncated }: BoundedList<string>,
  cause: string,
): void {
  const { causes, overflowCause } = loadSourceIndex(context, sessionId, trust);
  const added = items.filter((digest) => !causes.has(digest));
  if (added.length > 0 || (isTruncated && !overflowCause))
    context.add(getSourcesKey(sessionId, trust), { items: added, isTruncated, cause });
}

/** Following a link does not make its source the agent's own. */
function omitUntrusted(
  context: ContextReader,
  sessionId: string,
  { items }: BoundedList<string>,
): BoundedList<string> {
  const { causes, overflowCause } = loadSourceIndex(context, sessionId, 'untrusted');
  return { items: overflowCause ? [] : items.filter((digest) => !causes.has(digest)) };
}

export const applySources: ContextReducer = (context, recorded) => {
  const { event, data, decision } = recorded;
  if (event.type !== 'decision' && event.type !== 'outcome') return;
  const { session_id: sessionId } = event;
  const used = takeClearedData(context, recorded, 'sources');
  if (event.type === 'decision') {
    if (used)
      addSources(context, sessionId, 'own', omitUntrusted(context, sessionId, used), event.id);
    return;
  }
  if (used) addSources(context, sessionId, 'own', used, event.about);
  const origin = data.sources && decision && findCallOrigin(context, decision);
  if (origin)
    addSources(
      context,
      sessionId,
      origin.trust === 'remotes' ? 'own' : 'untrusted',
      data.sources!,
      event.about,
    );
};
