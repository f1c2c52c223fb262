import { computeCalibration } from '#common/statistics';

it('returns null when there are no observations', () => {
  expect(computeCalibration([])).toBeNull();
  expect(computeCalibration([{ confidence: 0.5, correct: true, count: 0 }])).toBeNull();
});

it("weights each bin's error by its count, so that opposite errors do not cancel", () => {
  const { expected_error, diagram } = computeCalibration([
    { confidence: 0.9, correct: true, count: 3 },
    { confidence: 1, correct: false, count: 3 },
    { confidence: 0.6, correct: true },
    { confidence: 0.6, correct: true },
  ]);
  expect(diagram).toEqual([
    { from: 0.6, to: 0.7, count: 2, confidence: 0.6, accuracy: 1 },
    { from: 0.9, to: 1, count: 6, confidence: expect.closeTo(0.95), accuracy: 0.5 },
  ]);
  expect(expected_error).toBeCloseTo((2 * 0.4 + 6 * 0.45) / 8, 10);
});

it.each([0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])('begins a bin at %d', (confidence) => {
  expect(computeCalibration([{ confidence, correct: true }]).diagram[0].from).toBe(confidence);
});

it.each([-0.1, 1.1, NaN])('rejects the confidence %d', (confidence) => {
  expect(() => computeCalibration([{ confidence, correct: true }])).toThrow('expected 0 to 1');
});
