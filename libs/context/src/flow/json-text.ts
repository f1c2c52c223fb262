import { isJsonObject } from '#common/json';

/** The keys and strings of a JSON value, as `key: value` lines, so that a key labels its value. */
export function flattenJson(root: unknown): string {
  if (typeof root === 'string') return root;
  const lines: string[] = [];
  const pending: [label: string, value: unknown][] = [['', root]];
  const visited = new Set<unknown>();
  for (const [label, value] of pending) {
    if (typeof value === 'string')
      lines.push(`${label}:${value.includes('\n') ? '\n' : ' '}${value}`);
    else if (typeof value !== 'object' || value === null) lines.push(label);
    else if (!visited.has(value)) {
      visited.add(value);
      lines.push(label);
      if (Array.isArray(value)) for (const item of value) pending.push(['', item]);
      else if (isJsonObject(value))
        for (const [key, item] of Object.entries(value)) pending.push([getLabel(key, value), item]);
    }
  }
  return lines.join('\n');
}

/** The distinct keys and strings of a JSON value. */
export function listJsonStrings(root: unknown): string[] {
  const values = new Set([root]);
  for (const value of values) {
    if (Array.isArray(value)) for (const item of value) values.add(item);
    else if (isJsonObject(value))
      for (const [key, item] of Object.entries(value)) values.add(key).add(item);
  }
  return [...values].filter((value) => typeof value === 'string');
}

/** In `{name, value}`, the name labels the value. */
function getLabel(key: string, { name, key: sibling }: Record<string, unknown>): string {
  const label = name ?? sibling;
  return key === 'value' && typeof label === 'string' ? label : key;
}
