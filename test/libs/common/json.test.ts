import * as fc from 'fast-check';
import { parseJson } from '#common/json';

const roundTrip = (text) => JSON.stringify(parseJson(text));

it.each([
  '9007199254740993',
  '-1234567890123456789',
  '1000000000000000000000',
  '0.1000000000000000055',
  '12345678.123456789012',
  '1.00000000000000000001',
  '1.2345678901234567891E+30',
  '1e400',
  '1e-400',
])('keeps %s exact in every position', (number) => {
  for (const text of [number, `[${number}]`, `[1,${number}]`, `{"__proto__":{"id":${number}}}`])
    expect(roundTrip(text)).toBe(text);
  expect(roundTrip(`{"id": 1, "id":\n\t${number}, "next": 2.0}`)).toBe(`{"id":${number},"next":2}`);
});

it.each([
  '[9007199254740992,1234567890123456800,0.30000000000000004]',
  '[1.0,-0,1e3,1e-007,1.500000000000000000,0.000000000000000000]',
  '[1,"id: 1234567890123456789"]',
])('parses %s as JSON.parse does', (text) => expect(parseJson(text)).toEqual(JSON.parse(text)));

it('keeps every integer exact, and parses every double as a number', async () => {
  const integers = fc.bigInt({ min: -(10n ** 25n), max: 10n ** 25n });
  const doubles = fc.double({ noNaN: true, noDefaultInfinity: true });
  await fc.assert(
    fc.property(integers, doubles, (integer, double) => {
      const text = `[${integer},${double}]`;
      expect(roundTrip(text)).toBe(text);
      expect(typeof parseJson(text)[1]).toBe('number');
    }),
    { seed: 1, numRuns: 2_000 },
  );
});

it('leaves long numbers inside strings and keys as text, after any escape sequence', () => {
  const id = '9007199254740993';
  const text = String.raw`{"${id}x":["\"${id}","\\",${id},"\\\",${id}"],"__proto__":${id}}`;
  expect(roundTrip(text)).toBe(text);
});
