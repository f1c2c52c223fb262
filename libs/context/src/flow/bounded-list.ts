import { type ContextEntry, contextLimits } from '../store/entries.js';

/** A bounded list. A reader must assume that a truncated one may lack any item. */
export interface BoundedList<Item> {
  items: Item[];
  isTruncated?: boolean;
}

export const createBoundedList = <Item>(items: Item[], countMax: number): BoundedList<Item> =>
  items.length > countMax ? { items: items.slice(0, countMax), isTruncated: true } : { items };

export const omitEmptyList = <Item>(list: BoundedList<Item>): BoundedList<Item> | undefined =>
  list.items.length > 0 || list.isTruncated ? list : undefined;

/** Whether the lists under one key may lack an item that was added to it. */
export const isIncomplete = (entries: readonly ContextEntry<BoundedList<unknown>>[]): boolean =>
  entries.length >= contextLimits.entriesPerKey || entries.some(({ value }) => value.isTruncated);
