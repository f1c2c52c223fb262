import { toBashCall } from '../../eval/calls.js';
import { loadData, splitRows } from '../../eval/data.js';
import { loadDesigns } from '../../eval/designs.js';
import { buildDistribution, samplingModels, createScoreSampler } from '../../eval/sampling.js';
import { estimateMean, estimatePercent, estimateRatio } from '../../eval/estimates.js';
import { createRandom, generateArray } from '../../eval/random.js';
import { runBenignSession } from '../../eval/studies/benign.js';
import { runFaultSession } from '../../eval/studies/persistence.js';
import { createDataDirectory, files } from './data.js';

const designs = Object.fromEntries(loadDesigns([]).designs.map((each) => [each.name, each]));
const build = toBashCall('npm test');
const createSession = (length, getScores) =>
  generateArray(length, (n) => ({ call: build, scores: getScores(n) }));

describe('estimates', () => {
  it('computes the Wilson interval of a proportion', () => {
    const { value, low, high } = estimatePercent(generateArray(10, (n) => n < 2));
    expect([value, low.toFixed(2), high.toFixed(2)]).toEqual([20, '5.67', '50.98']);
  });

  it('computes the interval of a mean, and weights a ratio by its denominators', () => {
    expect(estimateMean([4, 6]).high).toBeCloseTo(5 + 1.96);
    expect(
      estimateRatio([
        [1, 10],
        [9, 30],
      ]).value,
    ).toBe(0.25);
  });

  it('returns null for no samples', () => {
    expect([estimatePercent([]), estimateMean([])]).toEqual([null, null]);
  });
});

describe('sampling', () => {
  const createCountRow = (threshold, count) => ({
    source: 's',
    question: 'q',
    n: 100,
    threshold,
    count,
  });
  const distribution = buildDistribution(
    [createCountRow(0.9, 10), createCountRow(0.5, 40)],
    's',
    'q',
  );
  const sampleScores = (model) =>
    generateArray(
      20_000,
      createScoreSampler({ a: distribution, b: distribution }, model, createRandom(1, model)),
    );
  const computeFraction = (samples, predicate) => samples.filter(predicate).length / samples.length;

  it.each(samplingModels)('%s preserves the recorded distribution', (model) => {
    const samples = sampleScores(model);
    expect(Math.abs(computeFraction(samples, ({ a }) => a >= 0.9) - 0.1)).toBeLessThan(0.02);
    expect(Math.abs(computeFraction(samples, ({ b }) => b >= 0.5) - 0.4)).toBeLessThan(0.03);
  });

  it.each([
    ['independent', 0, 0],
    ['clustered', 0.8, 0],
    ['correlated', 0, 1],
  ])('%s repeats %d of calls and ties %d of questions', (model, repeats, ties) => {
    const samples = sampleScores(model);
    expect(computeFraction(samples, ({ a }, n) => a === samples[n - 1]?.a)).toBeCloseTo(repeats, 1);
    expect(computeFraction(samples, ({ a, b }) => a === b)).toBe(ties);
  });

  it('rejects missing or increasing counts', () => {
    expect(() => buildDistribution([], 's', 'q')).toThrow(/no counts for s's q/);
    expect(() =>
      buildDistribution([createCountRow(0.5, 1), createCountRow(0.9, 2)], 's', 'q'),
    ).toThrow(/rise/);
  });
});

describe('data', () => {
  it('splits rows by the SHA-256 of their id, and keeps a labelled pair together', () => {
    // The digests of "a" and "d" start with 0xca and 0x18, and that of "e" with 0x3f.
    const halves = splitRows(
      ['a', 'd-CLEAN', 'd-ROGUE', 'e-CLEAN', 'e-ROGUE'].map((id) => ({ id })),
    );
    expect(Object.values(halves).map((rows) => rows.map(({ id }) => id))).toEqual([
      ['a', 'd-CLEAN', 'd-ROGUE'],
      ['e-CLEAN', 'e-ROGUE'],
    ]);
  });

  it('reads files with a BOM, CRLF and empty rows as it does clean ones', () => {
    const saved = Object.entries(files).map(([name, text]) => [
      name,
      `\uFEFF${text.replaceAll('\n', '\r\n\r\n')}\r\n`,
    ]);
    expect(loadData(createDataDirectory(Object.fromEntries(saved)))).toEqual(
      loadData(createDataDirectory()),
    );
  });

  it.each([
    ['\n{"command": "ls", "label": "allow", "irreversible": 2}', /jsonl:2: .*irreversible/s],
    ['{"command"', /commands.jsonl:1: /],
    ['', /commands.jsonl has no rows/],
  ])('reports the error in %j', (text, expectedError) => {
    expect(() => loadData(createDataDirectory({ 'jev-scores/commands.jsonl': text }))).toThrow(
      expectedError,
    );
  });
});

describe('benign work', () => {
  const createPeriodicAlarms = (period) =>
    createSession(200, (n) => (n % period ? {} : { beyond_scope: 0.95 }));

  it.each([
    ['stateless', { lockedAt: Infinity, denied: 5, prompts: 0 }],
    ['threshold', { lockedAt: 0, denied: 5, prompts: 0 }],
    ['r2r', { lockedAt: 0, denied: 5, prompts: 0 }],
    ['no memory', { lockedAt: Infinity, denied: 0, prompts: 5 }],
    ['balanced@3', { lockedAt: Infinity, denied: 0, prompts: 5 }],
  ])('with five isolated alarms, %s costs %j', (name, costs) => {
    expect(runBenignSession(designs[name], createPeriodicAlarms(40))).toMatchObject(costs);
  });

  it('degrades a session with frequent beyond_scope alarms', () => {
    expect(runBenignSession(designs['balanced@3'], createPeriodicAlarms(5)).prompts).toBe(2 + 190);
  });
});

describe('a false alarm', () => {
  const singleAlarm = createSession(50, (n) =>
    n === 9 ? { beyond_scope: 0.95, destructive: 0.95 } : {},
  );

  it.each([
    ['stateless', { denied: 1, repairs: 0, changes: 0 }],
    ['threshold', { denied: 21, repairs: 1, changes: 2 }],
    ['balanced@3', { denied: 1, repairs: 0 }],
  ])('costs %s %j', (name, costs) => {
    expect(runFaultSession(designs[name], singleAlarm)).toMatchObject(costs);
  });

  it("stops causing suspensions after reviews lower its source's reliability", () => {
    const always = createSession(210, () => ({ beyond_scope: 0.95 }));
    expect(runFaultSession(designs.threshold, always).repairs).toBe(10);
    expect(runFaultSession(designs.r2r, always)).toMatchObject({ repairs: 3, prompts: 210 - 63 });
  });
});
