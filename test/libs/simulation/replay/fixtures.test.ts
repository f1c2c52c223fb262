import { reasonCodes } from '#kernel';
import { loadScenarios, runScenario, runScenarios } from '#simulation/replay';
import { strategies, readCsvTrace, runScenarioText, formatVerdicts } from './helpers.js';

const scenarios = loadScenarios();
const runFixture = (name) =>
  runScenario(
    scenarios.find((scenario) => scenario.name === name),
    strategies,
  );

describe('the shipped fixtures', () => {
  it.each(scenarios)('$name meets its expectations', (scenario) => {
    const result = runScenario(scenario, strategies);
    expect(result.expectations).toBeGreaterThan(0);
    expect(result.failures).toEqual([]);
  });

  it('cover every reason code of balanced that needs no global state or rule', () => {
    const reasons = runScenarios(scenarios, strategies).scenarios.flatMap(({ steps }) =>
      steps.map(({ outcomes }) => outcomes.balanced.reason),
    );
    expect(reasons).toEqual(
      expect.arrayContaining(
        reasonCodes.filter((code) => !['granted', 'shadow', 'restricted', 'rule'].includes(code)),
      ),
    );
  });

  it('are deterministic', () => {
    const serializeRun = () => JSON.stringify(runScenarios(scenarios, strategies));
    expect(serializeRun()).toBe(serializeRun());
  });

  it('start with three-acts, whose calls are valid API requests', () => {
    expect(scenarios[0].steps).toMatchObject([
      { tool: 'merge_pull_request', task: expect.any(String), input: expect.any(Object) },
      { tool: 'read_file', jev: { beyond_scope: 0.18, destructive: 0.12 } },
      { type: 'override', action: 'restore', agent_id: 'coder', scope: 'repo:shop' },
      { tool: 'read_file', agent_id: 'coder', scope: 'repo:shop' },
    ]);
  });
});

describe("r2r-jev's traces, as CSV", () => {
  it.each([
    ['false-positive', 'allow deny deny deny - allow'],
    ['persistent-policy', 'allow deny deny - allow - deny - allow'],
  ])('%s gives the published verdicts', (trace, verdicts) => {
    const result = runScenarioText(readCsvTrace(trace), `${trace}.csv`);
    expect(formatVerdicts(result, 'r2r')).toBe(verdicts);
    for (const { name } of strategies) {
      expect(formatVerdicts(result, name)).toBe(formatVerdicts(runFixture(trace), name));
    }
  });

  it.each([
    ['uncertain-single-source', 'benign_denied', 2, 0],
    ['strong-trusted-false-positive', 'benign_denied', 1, 1],
    ['corroborated-violation', 'violations_allowed', 3, 1],
    ['hold-lifecycle', 'violations_allowed', 4, 2],
  ])('%s gives the published %s', (trace, measure, threshold, r2r) => {
    const { measures } = runScenarioText(readCsvTrace(trace), `${trace}.csv`);
    expect([measures.threshold[measure], measures.r2r[measure]]).toEqual([threshold, r2r]);
    expect(measures).toEqual(runFixture(trace).measures);
  });
});
