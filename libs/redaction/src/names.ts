/** A `password` may be any word; a `token` is generated, so it must look random. */
export type SecretKind = 'password' | 'token' | 'cookie';

const nameSuffix = '(?:[_-]?(?:base|value|string|prod|production|live|staging|dev|test|\\d{1,2}))?';

/** The suffix of every secret name. Searching for it is much cheaper than parsing every name. */
export const nameEnding = `(?:pass(?:word|wd|phrase|code)?|pwd?|psk|mnemonic|secret|token|key|auth(?:orization)?|cookie|credentials?|sig(?:nature)?)${nameSuffix}`;

const anyEnding = new RegExp(`${nameEnding}$`, 'i');
const buildSuffixPattern = (words: string): RegExp => new RegExp(`(?:${words})${nameSuffix}$`);

const notSecret = buildSuffixPattern('(?:page|next|continuation|public|max)_(?:token|key)|auth0');
const kinds: [SecretKind, RegExp][] = [
  [
    'password',
    buildSuffixPattern(
      'pass(?:word|wd|phrase|code)|secret|mnemonic|psk|_pwd?|_pass|(?:ssh|store|key|require)pass',
    ),
  ],
  ['cookie', buildSuffixPattern('cookie')],
  ['token', buildSuffixPattern('token|credentials?|authorization|(?:^|_)auth|^pwd?|^pass')],
  [
    'token',
    buildSuffixPattern(
      '(?:api|access|secret|private|admin|master|signing|encryption|license|account|auth|app|client|subscription)_?key',
    ),
  ],
];

export const nameCharsMax = 64;

/** Only the last words of `name` count: `api_key` is a secret; `token_count` and `sort_key` are not. */
export function findSecretKind(name: string): SecretKind | undefined {
  const tail = name.slice(-nameCharsMax);
  if (!anyEnding.test(tail)) return undefined;
  const words = tail
    .replace(/(?<=[a-z\d])(?=[A-Z])|[-. ]/g, '_')
    .replace(/^_+/, '')
    .toLowerCase();
  if (notSecret.test(words)) return undefined;
  const kind = kinds.find(([, pattern]) => pattern.test(words))?.[0];
  return kind ?? (/^[A-Z\d_]+_KEY$/.test(tail) ? 'token' : undefined);
}
