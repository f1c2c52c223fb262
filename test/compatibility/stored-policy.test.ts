import { parse } from 'yaml';
import { z } from 'zod';
import {
  decodePolicy,
  encodePolicy,
  loadPolicy,
  computePolicyDigest,
  isEarlierVersion,
  parsePolicy,
} from '#policy';
import { policySchema } from '../../libs/policy/src/schema.js';
import { expected, getFixturePath, readFixture } from './fixtures.js';

const storedPolicies = readFixture('export.jsonl')
  .trim()
  .split('\n')
  .flatMap((line) => JSON.parse(line).policy ?? []);
const getStoredDocument = (label) =>
  storedPolicies.find((policy) => policy.label === label).document;

/** The released `balanced.yaml`, which the dump holds as an SQL string. */
const releasedSource = /'(# The default[^]*?\n)', /
  .exec(readFixture('database.sql'))[1]
  .replaceAll("''", "'");

const added = { added: z.int().default(5) };
const { kinds, guard, reviews } = policySchema.shape;

/** The schema of a later release, with a new setting in each kind of container. */
const extendedSchema = z.strictObject({
  added_section: z.strictObject({ ...added, names: z.array(z.string()).default([]) }).prefault({}),
  ...policySchema.shape,
  kinds: z.record(kinds.keyType, kinds.valueType.extend(added)),
  guard: guard.extend({
    rules: z.array(guard.shape.rules.unwrap().element.safeExtend(added)).default([]),
  }),
  reviews: reviews.unwrap().extend(added).prefault({}),
});

const parseExtended = (settings = {}) =>
  extendedSchema.parse({ ...parse(releasedSource), ...settings });
const computeDigest = (policy) => computePolicyDigest(encodePolicy(policy, extendedSchema));

it('stores the released balanced.yaml as the bytes that the release stored', () => {
  const policy = parsePolicy(releasedSource, 'balanced.yaml');
  expect(JSON.stringify(encodePolicy(policy))).toBe(getStoredDocument('balanced@2'));
  expect(decodePolicy(JSON.parse(getStoredDocument('balanced@2')))).toEqual(policy);
});

it('decodes a stored policy with the released behaviour, and encodes the same bytes', () => {
  const policy = decodePolicy(JSON.parse(getStoredDocument('payments@3')));
  expect(policy).toMatchObject({ context: { enabled: false }, jev: { suspend_alone: 'always' } });
  expect(JSON.stringify(encodePolicy(policy))).toBe(getStoredDocument('payments@3'));
});

it('loads a released file that extends balanced, over the current version', () => {
  expect(loadPolicy(getFixturePath('policy.yaml'))).toMatchObject({
    name: 'payments',
    context: { enabled: true },
    kinds: { spends_money: { accepted: 'ask' }, circumvention: { accepted: 'breach' } },
  });
});

it.each([
  ['the released balanced', 'balanced', true, releasedSource],
  ['the released balanced', 'r2r', false, releasedSource],
  ['the released balanced', 'policy.yaml', false, releasedSource],
  ['the same file', 'policy.yaml', true, readFixture('policy.yaml')],
  ['the file with another comment', 'policy.yaml', true, `# A\n${readFixture('policy.yaml')}`],
  [
    'the file with another setting',
    'policy.yaml',
    false,
    readFixture('policy.yaml').replace('0.9', '0.8'),
  ],
  ['a file that extends it', 'balanced', false, readFixture('policy.yaml')],
])('%s is an earlier version of %s: %s', (_, name, isExpected, source) => {
  const policy = loadPolicy(name.endsWith('.yaml') ? getFixturePath(name) : name);
  expect(isEarlierVersion(source, policy)).toBe(isExpected);
});

it('keeps the digest when settings with defaults are added to the schema', () => {
  expect(parseExtended()).toMatchObject({ added_section: { added: 5 }, reviews: { added: 5 } });
  expect(computeDigest(parseExtended())).toBe(expected.policyDigests.balanced);
  expect(computeDigest(parseExtended({ reviews: { added: 5 } }))).toBe(
    expected.policyDigests.balanced,
  );
});

it.each([{ reviews: { added: 6 } }, { added_section: { names: ['a'] } }])(
  'stores and hashes %j, which differs from the default',
  (settings) => {
    const policy = parseExtended(settings);
    expect(computeDigest(policy)).not.toBe(expected.policyDigests.balanced);
    expect(decodePolicy(encodePolicy(policy, extendedSchema), extendedSchema)).toEqual(policy);
  },
);

it('gives a stored policy the defaults of added settings, and keeps its digest', () => {
  const policy = decodePolicy(JSON.parse(getStoredDocument('payments@3')), extendedSchema);
  expect(policy).toMatchObject({
    added_section: { added: 5, names: [] },
    sources: { scanner: 900_000 },
    kinds: { spends_money: { added: 5 } },
    guard: { rules: [{ added: 5 }, { added: 5 }] },
    reviews: { added: 5, ask_seconds: 86_400 },
  });
  expect(computeDigest(policy)).toBe(expected.policyDigests['policy.yaml']);
});
