import { z } from 'zod';
import { newId } from '#ledger';

it('generates ordered UUIDv7s with the current time, past 4,096 in one millisecond', () => {
  const now = Date.now();
  jest.spyOn(Date, 'now').mockReturnValue(now);
  const ids = Array.from({ length: 10_000 }, newId);
  expect(z.array(z.uuidv7()).safeParse(ids).success).toBe(true);
  expect([...new Set(ids)].sort()).toEqual(ids);
  expect(parseInt(ids[0].replace('-', '').slice(0, 12), 16)).toBe(now);
});
