import { hash } from 'node:crypto';

/** Uniform on [0, 1). */
export type Random = () => number;

/** Mulberry32, seeded per `stream`, so that adding a study does not change the others' results. */
export function createRandom(seed: number, stream: string): Random {
  let state = hash('sha256', `${seed} ${stream}`, 'buffer').readInt32LE();
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

export const pickRandom = <T>(items: readonly T[], random: Random): T =>
  items[Math.floor(random() * items.length)]!;

export const generateArray = <T>(count: number, createItem: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => createItem(index));
