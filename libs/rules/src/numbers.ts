// Numbers that a double cannot hold, such as a 19-digit id, in expressions and in stored windows.
import { isJsonObject, isRawNumber } from '#common/json';

/** JSON parsers round long integers, so a window stores one as `{ [integerKey]: digits }`. */
const integerKey = '$integer';

const integerPattern = /^-?\d{1,19}$/;

/** Replaces the objects for which `convert` returns a value. Unchanged subtrees are shared. */
function replaceObjects(value: unknown, convert: (object: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const converted = convert(value);
  if (converted !== undefined) return converted;
  let copy: Record<string, unknown> | undefined;
  for (const [key, item] of Object.entries(value)) {
    const replaced = replaceObjects(item, convert);
    if (replaced === item) continue;
    copy ??= (Array.isArray(value) ? [...(value as unknown[])] : { ...value }) as typeof copy & {};
    copy[key] = replaced;
  }
  return copy ?? value;
}

function convertRawNumber(object: object): bigint | number | undefined {
  if (!isRawNumber(object)) return undefined;
  return integerPattern.test(object.rawJSON) ? BigInt(object.rawJSON) : Number(object.rawJSON);
}

/** CEL would take a `RawNumber` for a map, which silently differs from every number. */
export const convertRawNumbers = (value: unknown): unknown =>
  replaceObjects(value, convertRawNumber);

export const encodeInteger = (value: bigint): unknown =>
  Number.isSafeInteger(Number(value)) ? Number(value) : { [integerKey]: String(value) };

export function decodeInteger(value: unknown): bigint | undefined {
  const digits = isJsonObject(value) ? value[integerKey] : undefined;
  return typeof digits === 'string' && integerPattern.test(digits) ? BigInt(digits) : undefined;
}

export const decodeIntegers = <Value>(value: Value): Value =>
  replaceObjects(value, decodeInteger) as Value;
