import { Readable } from 'node:stream';
import { fold, initialGlobalState, initialState } from '#kernel';
import { verifyExport } from '#ledger';
import { decodeFacts, encodeFacts } from '../../libs/ledger/src/stored-state.js';
import { readFixture } from './fixtures.js';

const lines = readFixture('export.jsonl').trim().split('\n');
const entries = lines.map((line) => JSON.parse(line));
const chains = entries.flatMap(({ chain }) => chain ?? []);

it('encodes decoded facts to the bytes that the release stored', () => {
  const storedFacts = chains.flatMap(({ stored, base }) => [stored.facts, base?.facts ?? null]);
  for (const stored of storedFacts) {
    // The list of keys leaves out facts that were added after format 1.
    const keys = [...JSON.stringify(stored).matchAll(/"(\w+)":/g)].map(([, key]) => key);
    const encoded = JSON.stringify(encodeFacts(decodeFacts(stored)), (key, value) =>
      key === '' || /^\d+$/.test(key) || keys.includes(key) ? value : undefined,
    );
    expect(encoded).toBe(JSON.stringify(stored));
  }
});

it('has a fixture with a value for each fact of format 1', () => {
  const storedFacts = chains.flatMap(({ stored }) => stored.facts ?? []);
  for (const key of Object.keys(storedFacts[0])) {
    expect([key, storedFacts.some((facts) => JSON.stringify(facts[key])?.includes('[{'))]).toEqual([
      key,
      true,
    ]);
  }
});

describe.each([
  ['an agent', initialState.facts, (facts) => facts],
  ['shadow mode', initialState.facts.shadow, (facts) => facts.shadow],
  ['the global state', initialGlobalState, (facts) => facts.regime],
])('a fact added to %s', (_, initialValue, selectSection) => {
  beforeEach(() => void Object.assign(initialValue, { addedFact: [] }));
  afterEach(() => void Reflect.deleteProperty(initialValue, 'addedFact'));

  it('has its default in a state that the release stored, as in the fold', () => {
    const { stored } = chains.find(({ root }) => root === '.');
    const events = entries.filter(({ event }) => event?.root === '.');
    const facts = decodeFacts(stored.facts);
    expect(selectSection(facts).addedFact).toEqual([]);
    expect(facts).toEqual(fold(events.map(({ event }) => JSON.parse(event.body))).facts);
  });

  it('does not fail verification of stored states and signed bases', async () => {
    expect(await verifyExport(Readable.from(lines), undefined)).toMatchObject({ faults: [] });
  });
});
