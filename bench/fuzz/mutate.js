const edgeCaseStrings = [
  '',
  ' ',
  '\0',
  '\x1f',
  '\r\n',
  '\ud800',
  '\ufeff',
  '\u202e',
  '😀',
  '.',
  '..',
  '/',
  '%',
  '\\',
  "'",
  '"',
  '*',
  '__proto__',
  'constructor',
  '-1',
  '1e400',
  '99999999999999999999',
  '0000-01-01T00:00:00Z',
  '9999-12-31T23:59:59-23:59',
  '00000000-0000-0000-0000-000000000000',
  'a'.repeat(201),
  '€'.repeat(5_000),
];
const buildNestedArray = (levels) => (levels === 0 ? 1 : [buildNestedArray(levels - 1)]);
const edgeCaseValues = [
  null,
  true,
  0,
  -1,
  0.5,
  2 ** 31,
  2 ** 53 - 1,
  1e308,
  [],
  {},
  [null],
  buildNestedArray(58),
  buildNestedArray(70),
];

export function mutateText(random, text, pieces = edgeCaseStrings) {
  const { nextInt, pick } = random;
  const [from, to] = [nextInt(text.length + 1), nextInt(text.length + 1)].sort((a, b) => a - b);
  return pick([
    () => pick(pieces),
    () => text.slice(0, from) + pick(pieces) + text.slice(from),
    () => text.slice(0, from) + pick(pieces) + text.slice(to),
    () => text.slice(0, from) + text.slice(to),
    () =>
      text.slice(0, to) + text.slice(from, to).slice(0, 200).repeat(nextInt(50)) + text.slice(to),
  ])();
}

/** Changes one node of `value`, usually a leaf, so that the rest still passes validation. */
export function mutateValue(random, value) {
  const { nextInt, chance, pick } = random;
  const pickEdgeCase = () => pick(chance(0.5) ? edgeCaseStrings : edgeCaseValues);
  if (typeof value === 'string' && chance(0.8)) return mutateText(random, value);
  if (typeof value !== 'object' || value === null || chance(0.05)) return pickEdgeCase();
  const entries = Object.entries(value);
  const index = nextInt(entries.length);
  const draw = nextInt(10);
  if (entries.length === 0 || draw === 0) entries.push([pick(edgeCaseStrings), pickEdgeCase()]);
  else if (draw === 1) entries.splice(index, 1);
  else entries[index][1] = mutateValue(random, entries[index][1]);
  return Array.isArray(value) ? entries.map(([, item]) => item) : Object.fromEntries(entries);
}

export function mutateBytes(random, bytes) {
  const changed = Buffer.from(bytes);
  for (let count = random.pick([1, 2, 8, bytes.length]); count > 0; count -= 1) {
    changed[random.nextInt(changed.length)] = random.nextInt(256);
  }
  return random.chance(0.2) ? changed.subarray(0, random.nextInt(changed.length)) : changed;
}
