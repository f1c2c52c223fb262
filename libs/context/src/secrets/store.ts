import type { DecisionEvent } from '#kernel';
import { takeClearedData } from '../flow/approval.js';
import { type BoundedList, isIncomplete } from '../flow/bounded-list.js';
import { findCallOrigin } from '../flow/origin.js';
import type { ContextReducer } from '../reducer.js';
import {
  type ContextKey,
  contextLimits,
  type ContextReader,
  type ContextWriter,
  createKey,
} from '../store/entries.js';
import type { Content } from './content.js';
import type { SeenSecret } from './seen.js';
import type { StagedFile } from './sink.js';

/** All sightings of one secret. `cause` is the first event that had it. */
export interface KnownSecret extends Omit<SeenSecret, 'digests' | 'owners'> {
  owners: Set<string>;
  cause: string;
}

export interface SecretIndex {
  byDigest: Map<string, KnownSecret>;
  /** The session saw more secrets than are stored. */
  isIncomplete: boolean;
}

const getSecretsKey = (
  sessionId: string,
): ContextKey<BoundedList<SeenSecret> & { cause: string }> => createKey('secrets', sessionId);

const getStagedKey = (path: string): ContextKey<Omit<StagedFile, 'path'>> =>
  createKey('staged', path);

export const hasSeenSecrets = (context: ContextReader, sessionId: string): boolean =>
  context.get(getSecretsKey(sessionId)).length > 0;

export function loadSecretIndex(context: ContextReader, sessionId: string): SecretIndex {
  const entries = context.get(getSecretsKey(sessionId));
  const byDigest = new Map<string, KnownSecret>();
  for (const { value } of entries)
    for (const { digests, owners, issuer, isCertain, isConfidential } of value.items)
      for (const digest of digests) {
        const known = byDigest.getOrInsert(digest, { cause: value.cause, owners: new Set() });
        for (const owner of owners) known.owners.add(owner);
        known.issuer ??= issuer;
        known.isCertain ||= isCertain;
        known.isConfidential ||= isConfidential;
      }
  return { byDigest, isIncomplete: isIncomplete(entries) };
}

/** What the agent wrote to `path` since it last replaced the file. `pending` are the current call's writes. */
export function loadStagedContent(
  context: ContextReader,
  path: string,
  pending: StagedFile[] = [],
): Content[] {
  const stored = context.get(getStagedKey(path)).map(({ value }) => value);
  const writes = [...stored, ...pending];
  const start = writes.findLastIndex(({ isWhole }) => isWhole);
  const contents = writes.slice(Math.max(start, 0)).flatMap((write) => write.contents);
  const hasLostWrites = start === -1 && stored.length >= contextLimits.entriesPerKey;
  return hasLostWrites ? [...contents, { digests: [], tokens: [], isTruncated: true }] : contents;
}

/** Adds only what is new, so that reading one file many times fills no list. */
function addSecrets(
  context: ContextWriter,
  sessionId: string,
  { items, isTruncated }: BoundedList<SeenSecret>,
  cause: string,
): void {
  const index = loadSecretIndex(context, sessionId);
  const isNew = ({
    digests: [digest = ''],
    owners,
    isCertain,
    isConfidential,
  }: SeenSecret): boolean => {
    const known = index.byDigest.get(digest);
    if (!known || (isCertain && !known.isCertain) || (isConfidential && !known.isConfidential))
      return true;
    return owners.some((owner) => !known.owners.has(owner));
  };
  const added = items.filter(isNew);
  if (added.length > 0 || (isTruncated && !index.isIncomplete))
    context.add(getSecretsKey(sessionId), { items: added, isTruncated, cause });
}

/** A result may give owners only to a secret that it is the first to show, or a host could claim any. */
function assignOwners(
  context: ContextReader,
  sessionId: string,
  items: SeenSecret[],
  decision: DecisionEvent,
): SeenSecret[] {
  const { byDigest } = loadSecretIndex(context, sessionId);
  const domains = findCallOrigin(context, decision)?.domains ?? [];
  return items.map((item) => {
    if (item.digests.some((digest) => byDigest.has(digest))) return { ...item, owners: [] };
    return item.issuer ? item : { ...item, owners: [...item.owners, ...domains] };
  });
}

export const applySecrets: ContextReducer = (context, recorded) => {
  const { event, data, decision } = recorded;
  if (event.type !== 'instruction' && event.type !== 'decision' && event.type !== 'outcome') return;
  const { session_id: sessionId } = event;
  const cause = event.type === 'outcome' ? event.about : event.id;
  const used = takeClearedData(context, recorded, 'secrets');
  if (used) addSecrets(context, sessionId, used, cause);
  if (event.type === 'decision') {
    if (event.verdict !== 'deny')
      for (const { path, ...write } of data.staged ?? []) context.add(getStagedKey(path), write);
  } else if (data.secrets) {
    const { items } = data.secrets;
    const owned = decision ? assignOwners(context, sessionId, items, decision) : items;
    addSecrets(context, sessionId, { ...data.secrets, items: owned }, cause);
  }
};
