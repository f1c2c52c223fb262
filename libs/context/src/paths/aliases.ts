import { listAncestors, type PathAlias, type RecordedMove } from '#guard';
import type { Call } from '#kernel';
import type { ContextReducer } from '../reducer.js';
import { type ContextEntry, type ContextKey, contextLimits } from '../store/entries.js';
import { type ContextReader, createKey } from '../store/entries.js';
import { findOutcome, isCertain } from './changes.js';

type StoredAlias = PathAlias & { session: string; isAllowed: boolean };
type AliasType = PathAlias['type'];

const indexedDepthMax = 32;
const lifetimeMs = 7 * 86_400_000;

/** Without `parts`, the key of all aliases of `type`, which stays cached. */
const getAliasKey = (type: AliasType, ...parts: string[]): ContextKey<StoredAlias> =>
  createKey('alias', type, ...parts);

/** Indexes the links and the moves of each call that may have run. */
export const applyAliases: ContextReducer = (context, { event, data }) => {
  if (event.type !== 'decision' || event.verdict === 'deny') return;
  for (const alias of data.aliases ?? []) {
    const { type, path } = alias;
    const value = { ...alias, session: event.session_id, isAllowed: event.verdict === 'allow' };
    const ancestors = type === 'move' ? listAncestors(path).slice(-indexedDepthMax) : [];
    const keys = [getAliasKey(type), getAliasKey(type, 'at', path)];
    for (const key of [...keys, ...ancestors.map((parent) => getAliasKey(type, 'under', parent))])
      context.add(key, value, { lifetimeMs });
  }
};

/** The aliases that may be at, above or under `path`. */
function listAliases(
  context: ContextReader,
  type: AliasType,
  path: string,
): readonly ContextEntry<StoredAlias>[] {
  const recent = context.get(getAliasKey(type));
  if (recent.length < contextLimits.entriesPerKey) return recent;
  const paths = [path, ...listAncestors(path)];
  const literalPath = paths.find((candidate) => !/[*?[]/.test(candidate)) ?? path;
  const keys = paths.map((candidate) => getAliasKey(type, 'at', candidate));
  return [...keys, getAliasKey(type, 'under', literalPath)]
    .flatMap((key) => context.get(key))
    .sort((one, other) => one.seq - other.seq);
}

export function findLinks(
  context: ContextReader,
  _call: Call,
  path: string,
): PathAlias[] | undefined {
  const links = listAliases(context, 'link', path)
    .map(({ value }) => value)
    .filter((link) => `${path}/`.startsWith(`${link.path}/`));
  return links.length > 0 ? links : undefined;
}

export function findMoves(
  context: ContextReader,
  call: Call,
  path: string,
): RecordedMove[] | undefined {
  const entries = listAliases(context, 'move', path);
  const getPrefix = (pattern: string): string => `${pattern}/`.split(/[*?[]/, 1)[0]!;
  const prefix = getPrefix(path);
  const isMovedAway = ({ seq, value }: ContextEntry<StoredAlias>): boolean =>
    entries.some(
      (later) =>
        later.seq > seq &&
        later.value.source === value.path &&
        isCertain(later.value.isAllowed, findOutcome(context, later.eventId)),
    );
  const moves = entries
    .filter(
      ({ value }) => prefix.startsWith(getPrefix(value.path)) || value.path.startsWith(prefix),
    )
    .filter((entry) => !isMovedAway(entry))
    .map(({ value }) => ({ ...value, isSameSession: value.session === call.session_id }));
  return moves.length > 0 ? moves : undefined;
}
