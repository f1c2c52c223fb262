import type { ListQuery, Page } from '#contract';

/** Builds a page of a list that is held in memory. `cursor` is an index. */
export function slicePage<Item>(items: Item[], { cursor, limit }: ListQuery): Page<Item> {
  const end = cursor + limit;
  return { items: items.slice(cursor, end), next: end < items.length ? String(end) : null };
}

/** Builds a page from `rows` in id order. Fetch `limit + 1` rows to detect a next page. */
export function toPage<Row extends { id: string }, Item>(
  rows: Row[],
  limit: number,
  toItem: (row: Row) => Item,
): Page<Item> {
  return {
    items: rows.slice(0, limit).map(toItem),
    next: rows.length > limit ? rows[limit - 1]!.id : null,
  };
}
