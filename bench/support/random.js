import { hash } from 'node:crypto';

/** A deterministic generator. `seed` may be any string or number. */
export function createRandom(seed) {
  let state = (parseInt(hash('sha256', `${seed}`).slice(0, 8), 16) % 2_147_483_646) + 1;
  const generateFraction = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const nextInt = (count) => Math.floor(generateFraction() * count);
  return {
    nextInt,
    chance: (probability) => generateFraction() < probability,
    pick: (items) => items[nextInt(items.length)],
    shuffle: (items) =>
      items
        .map((item) => [generateFraction(), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item),
  };
}
