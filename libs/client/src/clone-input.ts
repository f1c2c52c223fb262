import { types } from 'node:util';
import { isJsonObject, isRawNumber } from '#common/json';
import { limits } from '#contract/limits';

/** Deep-copies `value`. Throws on a value that JSON would omit from the decided input. */
export function cloneInput<Value>(value: Value, path = 'input', depth = 0): Value {
  if (depth > limits.jsonDepth) {
    throw new TypeError(`input: is circular, or over the limit of ${limits.jsonDepth} levels.`);
  }
  const cloneChild = (item: unknown, key: string | number): unknown =>
    cloneInput(item, `${path}.${key}`, depth + 1);
  if (value === null || ['undefined', 'string', 'boolean'].includes(typeof value)) return value;
  if (Number.isFinite(value) || isRawNumber(value)) return value;
  if (types.isDate(value)) return new Date(value.getTime()) as Value;
  if (Array.isArray(value)) return value.map(cloneChild) as Value;
  if (!isPlainObject(value)) {
    throw new TypeError(`${path}: must be JSON data or a Date, so that all of it is decided.`);
  }
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, cloneChild(item, key)]),
  ) as Value;
}

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isJsonObject(value)) return false;
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}
