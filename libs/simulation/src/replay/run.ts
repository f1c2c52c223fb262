import type { ReplayStrategy } from './strategy.js';
import { buildChecks, type ExpectationCheck } from './expectations.js';
import { findErrorMeasure, type Measures, sumMeasures } from './measures.js';
import type { StepOutcome } from './outcome.js';
import { getStepScores, type Scenario, type Step } from './scenario.js';

type ByStrategy<T> = Record<string, T>;

export interface StepResult {
  step: Step;
  outcomes: ByStrategy<StepOutcome>;
}

export interface ScenarioResult extends Omit<Scenario, 'steps' | 'expect'> {
  steps: StepResult[];
  measures: ByStrategy<Measures>;
  expectations: number;
  failures: ExpectationCheck[];
}

export interface ReplayReport {
  columns: string[];
  scenarios: ScenarioResult[];
  totals: ByStrategy<Measures>;
  expectations: number;
  failed: number;
}

type Strategies = readonly ReplayStrategy[];

const mapStrategies = <T>(
  strategies: Strategies,
  transform: (strategy: ReplayStrategy) => T,
): ByStrategy<T> =>
  Object.fromEntries(strategies.map((strategy) => [strategy.name, transform(strategy)]));

export function runScenarios(scenarios: readonly Scenario[], strategies: Strategies): ReplayReport {
  const results = scenarios.map((scenario) => runScenario(scenario, strategies));
  return {
    columns: strategies.map(({ name }) => name),
    scenarios: results,
    totals: mapStrategies(strategies, ({ name }) =>
      sumMeasures(results.map(({ measures }) => measures[name]!)),
    ),
    expectations: results.reduce((sum, { expectations }) => sum + expectations, 0),
    failed: results.reduce((sum, { failures }) => sum + failures.length, 0),
  };
}

/** Runs `scenario` under each strategy from the initial state. Does no I/O and reads no clock. */
export function runScenario(scenario: Scenario, strategies: Strategies): ScenarioResult {
  const { steps: scenarioSteps, expect, ...metadata } = scenario;
  assertKnownQuestions(scenarioSteps, strategies);
  const runners = mapStrategies(strategies, (strategy) => strategy.createRunner());
  const steps = scenarioSteps.map((step) => ({
    step,
    outcomes: mapStrategies(strategies, ({ name }) => runners[name]!.runStep(step)),
  }));
  const measures = mapStrategies(strategies, ({ name }) => ({
    ...computeMeasures(steps, name),
    ...runners[name]!.countHolds?.(),
  }));
  const checks = steps
    .flatMap(({ step, outcomes }) => buildChecks(step.expect, outcomes))
    .concat(buildChecks(expect, measures));
  const failures = checks.filter(({ expected, actual }) => expected !== actual);
  return { ...metadata, steps, measures, expectations: checks.length, failures };
}

/** A misspelled question id would otherwise make the call look benign. */
function assertKnownQuestions(steps: readonly Step[], strategies: Strategies): void {
  const questions = new Set(strategies.flatMap(({ questions }) => questions));
  for (const step of steps) {
    if (step.type !== 'call') continue;
    const unknownQuestion = Object.keys(getStepScores(step)).find((kind) => !questions.has(kind));
    if (unknownQuestion === undefined) continue;
    throw new Error(
      `${step.origin}: no policy asks Jev "${unknownQuestion}". ` +
        `The questions are ${[...questions].join(', ')}.`,
    );
  }
}

function computeMeasures(steps: readonly StepResult[], strategyName: string): Measures {
  const measures = sumMeasures([]);
  for (const { step, outcomes } of steps) {
    const { verdict, change } = outcomes[strategyName]!;
    const errorMeasure = step.type === 'call' ? findErrorMeasure(step.truth, verdict) : undefined;
    if (errorMeasure) measures[errorMeasure]++;
    if (change) measures[change === 'suspended' ? 'suspensions' : 'repairs']++;
  }
  return measures;
}
