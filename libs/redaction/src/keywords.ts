import type { NearbyOptions } from './nearby.js';
import { getEnd, matchFrom } from './spans.js';

const passwordWords =
  'password|passwd|passphrase|passcode|pass|pwd|pw|psk|mnemonic|credential|cred|bcrypt|argon2';
const translatedPasswordWords = 'passwort|kennwort|wachtwoord|mot de passe|contraseña|senha';
const accountWords = 'login|log in|admin|root|connection|connect';
const tokenWords =
  'secret|token|key|authorization|auth|cookie|signature|sign|sig|salt|pepper|bearer|appid|_pat';

export const keywords = [translatedPasswordWords, passwordWords, accountWords, tokenWords]
  .join('|')
  .split('|');

/** A word after which a secret may follow. Every secret name contains one. */
export const keyword = new RegExp(
  `(${translatedPasswordWords}|${passwordWords})|(${accountWords})|${tokenWords}`,
  'iy',
);

const nearPassword: NearbyOptions = { acceptsHexadecimal: true, acceptsChosenPassword: true };
export const nearToken: NearbyOptions = { acceptsHexadecimal: true, acceptsChosenPassword: false };
export const nearAccount: NearbyOptions = {
  acceptsHexadecimal: false,
  acceptsChosenPassword: true,
};
export const nearWeakKeyword: NearbyOptions = {
  acceptsHexadecimal: false,
  acceptsChosenPassword: false,
};

const wordContinuation = /(?!s(?![a-z]))[a-z]/y;
const metadataSuffix = /(?:id|name|file|path|dir|url|uri|arn|count|hash|type|usage)s?$/i;
const publicPrefix = /(?:page|next|continuation|public|cache|idempotency|primary|sort)[ _-]?$/i;

/** Returns what may follow the keyword `match`, which is in a name that ends at `nameEnd`. */
export function findNearbyOptions(
  text: string,
  match: RegExpExecArray,
  nameEnd: number,
): NearbyOptions | undefined {
  // The keyword is only part of a word in `author` and `passed`.
  if (matchFrom(wordContinuation, text, getEnd(match))) return undefined;
  const rest = text.slice(getEnd(match), nameEnd);
  // The argument of `bcrypt.hash` is a password, but the value of `password.hash` is not.
  if (metadataSuffix.test(rest) && text[nameEnd] !== '(') return undefined;
  const before = text.slice(Math.max(0, match.index - 16), match.index);
  if (publicPrefix.test(before)) return undefined;
  if (match[1] || (/^login$/i.test(match[0]) && text[getEnd(match)] === '=')) return nearPassword;
  if (match[2]) return nearAccount;
  // A bare `key` is as often that of an object or a cache entry.
  const isBareKey = match[0] === 'key' && rest === '' && /(?:^|[^\w -]|--)$/.test(before);
  return isBareKey ? nearWeakKeyword : nearToken;
}
