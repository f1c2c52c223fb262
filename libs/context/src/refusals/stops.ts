// Calls that were refused or still wait for an answer, and what of each is still stopped.
import { isWithin } from '#guard';
import {
  contextLimits,
  type ContextEntry,
  type ContextKey,
  type ContextReader,
} from '../store/entries.js';
import { createKey } from '../store/entries.js';
import { type CallRecord, findCallRecord, type RecordedEffect } from './call-record.js';

export interface StopValue {
  decisionId: string;
  status: 'denied' | 'rejected' | 'declined' | 'waiting';
  /** Indexes of the record's effects that a person has since allowed. */
  allowed: number[];
  /** A later prompt asks for the same action, in words that may mean a part of the resource. */
  isPartRequested?: true;
}

/** It holds only the moving call's paths, so that erasing the refused call leaves none of its own. */
interface MoveValue {
  decisionId: string;
  source: string;
  target: string;
}

export interface StoppedEffect extends RecordedEffect {
  index: number;
  isMoved?: true;
}

export interface Stop {
  key: ContextKey<StopValue>;
  entry: ContextEntry<StopValue>;
  record: CallRecord;
  effects: StoppedEffect[];
}

export const refusalsKey = createKey<StopValue>('refusals');
/** Separate, so that a flood of unanswered calls evicts no refusal. */
export const waitingKey = createKey<StopValue>('waiting');
export const movesKey = createKey<MoveValue>('refusal-moves');

export const isMovedBy = (
  { action, resource }: RecordedEffect,
  source: string,
  { workspace }: CallRecord,
): boolean =>
  action === 'delete' &&
  !isWithin(workspace, resource) &&
  (isWithin(resource, source) || isWithin(source, resource));

/** The new locations of `effects`. Each move can double their number, so past the limit they stand for all of `target`. */
function applyMove(
  effects: StoppedEffect[],
  { source, target }: MoveValue,
  record: CallRecord,
): StoppedEffect[] {
  const moved = effects.filter((effect) => isMovedBy(effect, source, record));
  const isFull = effects.length >= contextLimits.entriesPerKey;
  return (isFull ? moved.slice(0, 1) : moved).map((effect) => ({
    ...effect,
    resource: isFull ? target : target + effect.resource.slice(source.length),
    isMoved: true,
  }));
}

/** Oldest first. A stop whose call was erased is omitted. */
export function listStops(context: ContextReader, key: ContextKey<StopValue>): Stop[] {
  const entries = context.get(key);
  if (entries.length === 0) return [];
  const moves = Map.groupBy(context.get(movesKey), ({ value }) => value.decisionId);
  return entries.flatMap((entry) => {
    const { decisionId, allowed } = entry.value;
    const record = findCallRecord(context, decisionId);
    if (!record) return [];
    const effects: StoppedEffect[] = record.effects
      .map((effect, index) => ({ ...effect, index }))
      .filter(({ index }) => !allowed.includes(index));
    for (const { value } of moves.get(decisionId) ?? [])
      effects.push(...applyMove(effects, value, record));
    return { key, entry, record, effects };
  });
}

export const listAllStops = (context: ContextReader): Stop[] => [
  ...listStops(context, refusalsKey),
  ...listStops(context, waitingKey),
];
