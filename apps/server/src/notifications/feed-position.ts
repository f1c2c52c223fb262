/** Ordered by `transaction` first, because `seq` is allocated before the commit. */
export interface FeedPosition {
  transaction: bigint;
  seq: bigint;
}

export function parseCursor(cursor: string): FeedPosition {
  const [transaction, seq] = cursor.split('-').map(BigInt) as [bigint, bigint];
  return { transaction, seq };
}

export const formatCursor = ({ transaction, seq }: FeedPosition): string => `${transaction}-${seq}`;

export const isAfter = (a: FeedPosition, b: FeedPosition): boolean =>
  a.transaction === b.transaction ? a.seq > b.seq : a.transaction > b.transaction;
