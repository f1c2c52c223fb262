import type { ShellView } from './shell-view.js';
import { isGenerated } from './randomness.js';
import { canRedactRun } from './values.js';
import { getEnd, scanMatches, type Span } from './spans.js';
import { isLocation, isRandomLike, isCommandOrLocation } from './words.js';

// Each format is a prefix and then a run of one character class. `{20,}` would push a stack frame
// per character, so a long run is written `{20}` and then `*`.
const buildRun = (characters: string, lengthMin: number): string =>
  `[${characters}]{${lengthMin}}[${characters}]*`;
const buildAlphanumericRun = (lengthMin: number): string => buildRun('A-Za-z0-9', lengthMin);
const buildBase64Run = (lengthMin: number): string => buildRun('\\w-', lengthMin);
const buildHexRun = (lengthMin: number): string => buildRun('a-f0-9', lengthMin);

/** A short prefix must start a word, or follow an escape such as `\n` or `%20`. */
const buildWordStart = (prefix: string): string =>
  `(?<=(?:^|[^A-Za-z0-9]|\\\\[nrt]|%[0-9A-F]{2})${prefix})`;

/** Token patterns by issuer and prefix. Each prefix ends in a literal character. */
const formats: Record<string, Record<string, string>> = {
  standing: { stk_: buildBase64Run(43) },
  github: { 'gh[pousr]_': buildAlphanumericRun(20), github_pat_: buildRun('\\w', 22) },
  gitlab: { 'gl(?:pat|dt|rt|ptt|cbt|oas|agent)-': buildBase64Run(20) },
  aws: { 'A[KS]IA': '[A-Z0-9]{16}(?![A-Za-z0-9])' },
  google: {
    AIz: `a${buildBase64Run(30)}`,
    'ya29\\.': buildBase64Run(20),
    'GOCSPX-': buildBase64Run(20),
  },
  slack: { '(?:xox[abeprs]|xapp)-': buildBase64Run(10) },
  stripe: { '[sr]k_(?:live|test)_': buildAlphanumericRun(10), whsec_: buildAlphanumericRun(20) },
  anthropic: { 'sk-': `${buildWordStart('sk-')}ant-${buildBase64Run(20)}` },
  openrouter: { 'sk-': `${buildWordStart('sk-')}or-${buildBase64Run(20)}` },
  openai: { 'sk-': `${buildWordStart('sk-')}(?:proj|svcacct|admin)-${buildBase64Run(20)}` },
  openaiCompatible: { 'sk-': `${buildWordStart('sk-')}(?=[A-Za-z0-9]{20})${buildBase64Run(20)}` },
  groq: { gsk_: buildAlphanumericRun(32) },
  replicate: { r8_: buildAlphanumericRun(32) },
  vercel: { vck_: buildAlphanumericRun(32) },
  xai: { 'xai-': buildAlphanumericRun(32) },
  perplexity: { 'pplx-': buildAlphanumericRun(32) },
  npm: { npm_: buildAlphanumericRun(30) },
  pypi: { 'pypi-': `AgE${buildBase64Run(20)}` },
  huggingface: { hf_: buildAlphanumericRun(30) },
  sendgrid: { 'SG\\.': `[\\w-]{16,32}\\.${buildBase64Run(20)}` },
  digitalocean: { 'do[opr]_v1_': buildHexRun(32) },
  shopify: { 'shp(?:at|ca|pa|ss)_': buildHexRun(32) },
  supabase: { sbp_: buildHexRun(32) },
  databricks: { dap: `i${buildHexRun(32)}` },
  docker: { dckr_pat_: buildBase64Run(24) },
  vault: { 'hv[sb]\\.': buildBase64Run(24) },
  linear: { lin_api_: buildRun('\\w', 32) },
  notion: { ntn_: buildRun('\\w', 32) },
  grafana: { glsa_: buildRun('\\w', 32) },
  age: { 'AGE-SECRET-KEY-': `1${buildAlphanumericRun(50)}` },
  jwt: {
    eyJ: `${buildWordStart('eyJ')}(?<![_-]eyJ)${buildBase64Run(8)}\\.${buildBase64Run(8)}\\.[\\w-]*`,
  },
};
const formatEntries = Object.values(formats).flatMap((issuer) => Object.entries(issuer));
const token = new RegExp(formatEntries.map(([prefix, rest]) => prefix + rest).join('|'), 'g');

let issuerPatterns: [issuer: string, pattern: RegExp][] | undefined;

/** The key of `formats` whose token `value` starts with. */
export function findTokenIssuer(value: string): string | undefined {
  issuerPatterns ??= Object.entries(formats).flatMap(([issuer, entries]) =>
    Object.entries(entries).map(([prefix, rest]): [string, RegExp] => [
      issuer,
      new RegExp(`^${prefix}${rest}`),
    ]),
  );
  return issuerPatterns.find(([, pattern]) => pattern.test(value))?.[0];
}

// Prefilter: few texts contain a token, and a lookbehind from each prefix's last character is fast.
const prefixes = formatEntries.map(([prefix]) => prefix);
const anyPrefix = new RegExp(
  `[${prefixes.map((prefix) => prefix.at(-1)!.replace('-', '\\-')).join('')}](?<=${prefixes.join('|')})`,
);

// The host is kept, because the judge needs the destination of the data.
const webhook = new RegExp(
  `(?:hooks\\.slack\\.com/(?:services|workflows|triggers)/|discord(?:app)?\\.com/api/webhooks/|api\\.telegram\\.org/bot(?=\\d)|hooks\\.zapier\\.com/hooks/catch/|\\.infura\\.io/v3/|\\.alchemy\\.com/v2/)(${buildRun('\\w/:-', 12)})`,
  'g',
);
const bearer = /\bBearer ([\w.~+/=-]+)/g;
// The first alternative is for a password with unescaped symbols.
const userInfo =
  /:\/\/(?:([\w.%+-]{0,64}:(?:(?!:\/\/)[^\s"'`\\]){1,128})@(?=[\w$[-])|([^\s/\\"'`;&|<>(){}[\]]+)@)/g;
const goDataSource = /["'=](\w{1,32}:[^\s"'`\\]{1,128})@(?=tcp\()/g;

function findUrlCredentials(view: ShellView, match: RegExpExecArray, spans: Span[]): void {
  const credentials = match[1] ?? match[2]!;
  const end = getEnd(match) - 1;
  const colon = credentials.indexOf(':');
  const user = colon < 0 ? credentials : credentials.slice(0, colon);
  const password = credentials.slice(user.length + 1);
  // In `https://one.example:80#@two.example` the host is the first.
  const isPort = /^\d*[/#?]/.test(password) && (user.includes('.') || !isGenerated(password));
  if (/[#?]/.test(user) || isPort) return;
  if (user.length >= 20 && /^[\w-]+$/.test(user) && isRandomLike(user)) {
    spans.push({ start: end - credentials.length, end: end - credentials.length + user.length });
  }
  const span = { start: end - password.length, end };
  if (password === '' || /^%[a-z(]\w*$/.test(password)) return;
  const isPlain = /^[^$/;&|<>(){}[\]]+(?:\$(?![A-Z_]{2})[^$/;&|<>(){}[\]]*)*$/.test(
    password.slice(0, 256),
  );
  if (isPlain && !isCommandOrLocation(password)) spans.push(span);
  else if (canRedactRun(view, span, true)) spans.push(span);
}

/** Finds secrets that are identified by their format. */
export function findTokens(view: ShellView, hasTokenRun: boolean, spans: Span[]): void {
  const { text } = view;
  const addTail = (match: RegExpExecArray, tail: string): void =>
    void spans.push({ start: getEnd(match) - tail.length, end: getEnd(match) });

  if (hasTokenRun && anyPrefix.test(text))
    scanMatches(token, text, (match) => addTail(match, match[0]));
  if (text.includes('Bearer '))
    scanMatches(bearer, text, (match) => {
      const [, word = ''] = match;
      if (word.length >= 16 && isRandomLike(word) && !isLocation(word)) addTail(match, word);
    });
  if (text.includes('.com/') || text.includes('.org/') || text.includes('.io/')) {
    scanMatches(webhook, text, (match) => addTail(match, match[1]!));
  }
  if (text.includes('@tcp('))
    scanMatches(goDataSource, text, (match) => findUrlCredentials(view, match, spans));
  if (text.includes('://'))
    scanMatches(userInfo, text, (match) => findUrlCredentials(view, match, spans));
}
