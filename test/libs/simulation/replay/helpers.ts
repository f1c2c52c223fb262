import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadStrategies, parseScenario, runScenario } from '#simulation/replay';

export const strategies = loadStrategies();

export const runScenarioText = (text, fileName = 's.yaml') =>
  runScenario(parseScenario(text, fileName), strategies);

export const readCsvTrace = (trace) => readFileSync(join(__dirname, 'csv', `${trace}.csv`), 'utf8');

export const formatVerdicts = (result, strategyName) =>
  result.steps.map(({ outcomes }) => outcomes[strategyName].verdict ?? '-').join(' ');
