import { hash, randomUUID } from 'node:crypto';
import { isJsonObject, parseJson } from '#common/json';
import type { Candidates, PayloadData } from '#context';

/** An event's erasable JSON. `salt` prevents recovering erased text by guessing its digest. */
export interface SaltedPayload {
  text: string;
  salt: string;
  digest: string;
  /** The fields of `text` that the context reads, so that it need not be parsed. */
  data?: PayloadData;
  /** Of an instruction: the input of `removeSeenSecrets`. */
  candidates?: Candidates;
}

export const computePayloadDigest = (salt: string, text: string): string =>
  hash('sha256', salt + text);

/** JSON escapes NUL and lone surrogates, which PostgreSQL's `text` rejects. */
export function createSaltedPayload(value: object, data?: PayloadData): SaltedPayload {
  const text = JSON.stringify(data ? { ...value, ...data } : value);
  const salt = randomUUID();
  return { text, salt, digest: computePayloadDigest(salt, text), data };
}

/** A copy of `payload` with `replace` applied to each JSON string and key. */
export function mapPayloadStrings(
  { text, data }: SaltedPayload,
  replace: (text: string) => string,
): SaltedPayload {
  const mapStrings = (value: unknown): unknown => {
    if (typeof value === 'string') return replace(value);
    if (Array.isArray(value)) return value.map(mapStrings);
    if (!isJsonObject(value)) return value;
    const entries = Object.entries(value).map(([key, item], index) => {
      const replaced = replace(key);
      // Replaced keys must stay distinct, or a value would be lost.
      return [replaced === key ? key : `${replaced}#${index}`, mapStrings(item)];
    });
    return Object.fromEntries(entries);
  };
  return createSaltedPayload(
    mapStrings(parseJson(text)) as object,
    mapStrings(data) as PayloadData | undefined,
  );
}

/** A copy of `payload` with the further `fields`. Its text is not parsed again. */
export function extendPayload({ text, salt, data }: SaltedPayload, fields: object): SaltedPayload {
  const extended = `${text.slice(0, -1)},${JSON.stringify(fields).slice(1)}`;
  return { text: extended, salt, digest: computePayloadDigest(salt, extended), data };
}
