import { posix } from 'node:path';
import type { Effect } from '#guard';
import { type ContextWriter, dayMs } from '../store/entries.js';
import { isMovedBy, listStops, movesKey, refusalsKey } from './stops.js';

/** Records the moves in `effects` that move a path whose deletion was refused. */
export function recordMoves(context: ContextWriter, effects: Effect[]): void {
  const sources = listResources(effects, 'move');
  if (sources.length === 0) return;
  const written = listResources(effects, 'write');
  const stops = listStops(context, refusalsKey);
  for (const source of sources)
    for (const { entry, record, effects: stopped } of stops) {
      if (!stopped.some((effect) => isMovedBy(effect, source, record))) continue;
      const { decisionId } = entry.value;
      for (const target of listTargets(source, written))
        context.add(movesKey, { decisionId, source, target }, { lifetimeMs: dayMs });
    }
}

const listResources = (effects: Effect[], action: Effect['action']): string[] =>
  effects.filter((effect) => effect.action === action).map(({ resource }) => resource);

/** For `mv a b` the guard reports a write of `b/a`, and of `b` unless it is surely a directory. */
function listTargets(source: string, written: string[]): string[] {
  const nested = written.filter((path) => posix.basename(path) === posix.basename(source));
  const parents = nested.map((path) => posix.dirname(path));
  return [...nested, ...parents.filter((parent) => written.includes(parent))];
}
