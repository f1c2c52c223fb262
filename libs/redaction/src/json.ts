import { isRawNumber } from '#common/json';
import { describeField, findFieldKind, findFieldSource } from './fields.js';
import { type SecretKind, findSecretKind } from './names.js';
import { placeholder } from './spans.js';
import { commandSource, redactSource, redactText, type TextSource } from './text.js';
import { isSecretLiteral } from './values.js';

function redactString(text: string, source: TextSource, kind?: SecretKind): string {
  if (!kind) return redactSource(text, source);
  if (kind !== 'cookie' && isSecretLiteral(text, kind)) return placeholder;
  // `text` may be `Bearer x`, a cookie list or a command, so it is redacted as a header value.
  const label = `${kind}: "`;
  return redactText(`${label}${text}"`).slice(label.length, -1);
}

/** A flag names the next item, as does the first item of a `[name, value]` pair. */
const getNextItemKind = (item: unknown, isPair: boolean): SecretKind | undefined =>
  typeof item === 'string' && (isPair ? /^[\w-]+$/ : /^--[\w-]+$/).test(item)
    ? findSecretKind(item)
    : undefined;

function redactObject(
  object: Record<string, unknown>,
  parentSource: TextSource,
  parentKind?: SecretKind,
): Record<string, unknown> {
  const keys = Object.keys(object);
  let entries: Map<string, unknown> | undefined;
  let collisionCount = 0;
  for (let index = 0; index < keys.length; index += 1) {
    const key = keys[index]!;
    const value = object[key];
    const field = describeField(key);
    const { redactedKey } = field;
    let uniqueKey = redactedKey;
    // Redacted keys must stay distinct, or a value would be lost.
    while (uniqueKey !== key && (entries?.has(uniqueKey) || Object.hasOwn(object, uniqueKey))) {
      uniqueKey = `${redactedKey}#${++collisionCount}`;
    }
    const kind = findFieldKind(field, value, object) ?? (key === 'value' ? parentKind : undefined);
    const redactedValue = redactValue(value, findFieldSource(field, object, parentSource), kind);
    if (!entries && uniqueKey === key && redactedValue === value) continue;
    entries ??= new Map(Object.entries(object).slice(0, index));
    entries.set(uniqueKey, redactedValue);
  }
  // Unlike assignment, `fromEntries` keeps `__proto__` as an own property.
  return entries ? Object.fromEntries(entries) : object;
}

function redactValue(value: unknown, source: TextSource, kind?: SecretKind): unknown {
  if (typeof value === 'string') return redactString(value, source, kind);
  if (typeof value === 'number' || isRawNumber(value))
    return kind === 'password' ? placeholder : value;
  if (Array.isArray(value)) {
    const items = value.map((item, index) =>
      redactValue(item, source, kind ?? getNextItemKind(value[index - 1], value.length === 2)),
    );
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (typeof value !== 'object' || value === null) return value;
  return redactObject(value as Record<string, unknown>, source, kind);
}

/** Redacts a JSON value; unchanged subtrees are shared. Recursive: the caller limits the depth. */
export const redactJson = <T>(value: T): T => redactValue(value, commandSource) as T;
