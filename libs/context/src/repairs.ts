// Counts an agent's repaired suspensions, which lengthen its next Supervision.
import type { LedgerEvent } from '#kernel';
import { type ContextReader, type ContextWriter, createKey, dayMs } from './store/entries.js';

const repairsKey = createKey<true>('repairs');

export const countRepairs = (context: ContextReader): number => context.get(repairsKey).length;

export function applyRepair(context: ContextWriter, { type, transitions }: LedgerEvent): void {
  if (type === 'repair' && transitions.some(({ from }) => from === 'suspended'))
    context.add(repairsKey, true, { lifetimeMs: 90 * dayMs });
}
