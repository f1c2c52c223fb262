import { parseArgs } from 'node:util';

/** Parses `--name N` for each key of `defaults`, plus `otherOptions`. */
export function parseIntegerOptions(defaults, otherOptions = {}) {
  const names = Object.keys(defaults);
  const options = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const { values } = parseArgs({ options: { ...options, ...otherOptions } });
  for (const name of names) {
    const text = values[name] ?? `${defaults[name]}`;
    if (!/^\d+$/.test(text)) throw new Error(`--${name}: expected a whole number, not "${text}"`);
    values[name] = Number(text);
  }
  return values;
}
