import { isUtf8 } from 'node:buffer';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { extname, join } from 'node:path';
import { resolvePackagePath } from '#config/installation';
import { parseCsvScenario } from './csv-scenario.js';
import type { Scenario } from './scenario.js';
import { parseYamlScenario } from './yaml-scenario.js';

const parsers = new Map([
  ['.yaml', parseYamlScenario],
  ['.yml', parseYamlScenario],
  ['.csv', parseCsvScenario],
  ['.tsv', parseCsvScenario],
]);
const extensions = [...parsers.keys()].join(', ');

const findParser = (fileName: string): typeof parseYamlScenario | undefined =>
  parsers.get(extname(fileName).toLowerCase());

/** The extension of `fileName` selects the format. Every error message includes `fileName`. */
export function parseScenario(text: string, fileName: string): Scenario {
  const parser = findParser(fileName);
  if (!parser) throw new Error(`${fileName}: a scenario's name must end in one of ${extensions}`);
  if (text.trim() === '') throw new Error(`${fileName}: the file is empty`);
  return parser(text, fileName);
}

export function loadScenario(path: string): Scenario {
  const bytes = readFileSync(path);
  if (!isUtf8(bytes) || bytes.includes(0)) {
    throw new Error(`${path}: this is not UTF-8 text; save it as UTF-8 CSV or YAML`);
  }
  return parseScenario(new TextDecoder().decode(bytes), path);
}

/** Loads files and directories in order, or the shipped fixtures if `paths` is empty. */
export function loadScenarios(paths: readonly string[] = []): Scenario[] {
  return (paths.length > 0 ? paths : [resolvePackagePath('fixtures')]).flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) throw new Error(`${path}: no such file or folder`);
    const files = stats.isDirectory() ? listScenarioFiles(path) : [path];
    if (files.length === 0) throw new Error(`${path}: no file here ends in one of ${extensions}`);
    return files.map(loadScenario);
  });
}

/** Lists the files of `directory` sorted by name, then those of its subdirectories. */
function listScenarioFiles(directory: string): string[] {
  const entries = readdirSync(directory, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }));
  const files = entries.filter((entry) => !entry.isDirectory() && findParser(entry.name));
  const subdirectories = entries.filter((entry) => entry.isDirectory());
  return [
    ...files.map(({ name }) => join(directory, name)),
    ...subdirectories.flatMap(({ name }) => listScenarioFiles(join(directory, name))),
  ];
}
