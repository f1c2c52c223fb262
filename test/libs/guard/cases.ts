import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';

export const defaultLocation = { cwd: '/home/dev/app' };

const directory = join(__dirname, 'cases');

/**
 * Each file maps a class to its cases: a shell command, or `{ tool, input }` with an optional `where`.
 * The classes are model-labelled. The commands are text to classify, and are never run.
 */
export const cases = readdirSync(directory).flatMap((file) =>
  Object.entries(parse(readFileSync(join(directory, file), 'utf8'))).flatMap(
    ([expected, entries]) =>
      entries.map((entry) => ({
        file,
        expected,
        title: typeof entry === 'string' ? entry : JSON.stringify(entry),
        ...(typeof entry === 'string' ? { tool: 'Bash', input: { command: entry } } : entry),
        command: typeof entry === 'string' ? entry : undefined,
      })),
  ),
);
