import { findNearbyOptions, keyword, nearToken } from './keywords.js';
import { findSecretKind, type SecretKind } from './names.js';
import { isSecretShape, type NearbyOptions } from './nearby.js';
import { isGenerated } from './randomness.js';
import { commandSource, proseSource, redactText, type TextSource } from './text.js';

/** What a JSON key says about its value. */
interface Field {
  redactedKey: string;
  kind?: SecretKind;
  nearbyOptions?: NearbyOptions;
  isFileContent: boolean;
  isProse: boolean;
  /** `text` is a message if it has a recipient. Otherwise it may be typed into a terminal. */
  isText: boolean;
  /** A sibling names the value, as in `{name, value}` or in a browser tool's `{element, text}`. */
  isLabelled: boolean;
}

const fileContentKey = /^(?:contents?|edits|file_text|(?:old|new)_?(?:str|string|text|source))$/i;
const proseKey =
  /^(?:prompt|description|message|body|comment|notes?|summary|sql|query|url|uri|dsn|connection_?string|variables|env|headers)$/i;
const recipientKeys = ['channel', 'channel_id', 'chat_id', 'to', 'recipient'];
const secretStoreKeys = ['mount', 'vault', 'secret_name', 'secretName'];
const labelKeys = ['name', 'key', 'Name', 'Key', 'element', 'selector', 'label', 'field'];

const hasAnyKey = (object: object, keys: string[]): boolean =>
  keys.some((key) => Object.hasOwn(object, key));

const anyKeyword = new RegExp(keyword.source, 'i');

const cachedFieldsMax = 1_000;
const cachedKeyLengthMax = 32;
const fieldsByKey = new Map<string, Field>();

function findKeywordOptions(name: string): NearbyOptions | undefined {
  const match = anyKeyword.exec(name);
  return match ? findNearbyOptions(name, match, name.length) : undefined;
}

/** Cached, since tools use the same few keys in every call. */
export function describeField(key: string): Field {
  let field = fieldsByKey.get(key);
  if (field) return field;
  field = {
    redactedKey: redactText(key),
    kind: findSecretKind(key),
    nearbyOptions: /^key$/.test(key) ? undefined : findKeywordOptions(key.slice(-64)),
    isFileContent: fileContentKey.test(key),
    isProse: proseKey.test(key),
    isText: key === 'text',
    isLabelled: /^(?:[Vv]alue|text)$/.test(key),
  };
  if (fieldsByKey.size >= cachedFieldsMax) fieldsByKey.clear();
  if (key.length <= cachedKeyLengthMax) fieldsByKey.set(key, field);
  return field;
}

function findNamedKind({ kind, nearbyOptions }: Field, value: unknown): SecretKind | undefined {
  if (kind || !nearbyOptions || typeof value !== 'string') return kind;
  return isSecretShape(value, nearbyOptions) ? 'token' : undefined;
}

/** Returns the kind of secret that `value`, a property of `object`, is expected to be. */
export function findFieldKind(
  field: Field,
  value: unknown,
  object: Record<string, unknown>,
): SecretKind | undefined {
  if (!field.isLabelled) return findNamedKind(field, value);
  for (const key of labelKeys) {
    const label = object[key];
    if (typeof label !== 'string' || label.length > 256) continue;
    const kind = findNamedKind(describeField(label), value);
    if (kind) return kind;
    if (/passw(?:or)?d|passcode/i.test(label)) return 'token';
  }
  if (typeof value !== 'string') return undefined;
  if (hasAnyKey(object, secretStoreKeys) && isSecretShape(value, nearToken)) return 'token';
  // Some browser tools identify a field only by a number. Identifiers do not have these symbols.
  return isGenerated(value) && /[^\w+/=.:-]/.test(value) ? 'token' : undefined;
}

/** A field of unknown purpose may be run, so it is a command. */
export function findFieldSource(
  field: Field,
  object: Record<string, unknown>,
  parentSource: TextSource,
): TextSource {
  if (field.isText && hasAnyKey(object, recipientKeys)) return proseSource;
  if (!field.isFileContent) return field.isProse ? proseSource : commandSource;
  const path = object.file_path ?? object.filePath ?? object.notebook_path ?? object.path;
  if (typeof path === 'string') return { type: 'file', path };
  // Content with a title and no path is a page or a note.
  return Object.hasOwn(object, 'title') ? proseSource : parentSource;
}
