// A source is a host, an account on a code host, an email address or a package.
import { hasUnknown } from '#guard';
import { listAddresses, listEmailAddresses, parseAddress } from '../flow/addresses.js';
import { type BoundedList, createBoundedList } from '../flow/bounded-list.js';
import type { ComputeDigest } from '../flow/digest.js';

export const sourcesPerEventMax = 2_048;

const githubHost = /^(?:(?:gist|codeload)\.github|(?:raw|gist)\.githubusercontent)\.com$/;
const codeHost = /^(?:(?:github|gitlab)\.com|(?:bitbucket|codeberg)\.org|huggingface\.co)$/;
export const installPrefix =
  '(?:npm|pnpm|yarn|bun|pip3?|pipx|uv|poetry|cargo|gem|go|brew|composer) (?:install|add|i|get|require|dlx)|npx (?:-y|--yes)|uvx';
const installCommand = new RegExp(`\\b(?:${installPrefix}) ([^\\n\`;&|]{1,300})`, 'g');
const dataLengthMin = 20;

/** Anyone can publish on a code host, so there the source is the account. */
export function getAddressSource(address: string): string {
  const { host, path } = parseAddress(address);
  const name = githubHost.test(host) ? 'github.com' : host.replace(/^www\./, '');
  const account = /^[\w-]+/.exec(path)?.[0];
  return codeHost.test(name) && account ? `${name}/${account}` : name;
}

/** The packages that the install commands in `text` name, without versions. */
export const listPackages = (text: string): string[] =>
  text
    .matchAll(installCommand)
    .flatMap(([, args]) => args!.toLowerCase().split(' '))
    .flatMap((arg) => /^["']?((?:@[\w.-]+\/)?\w[\w./-]*\w)(?![\w./+-]*:)/.exec(arg)?.slice(1) ?? [])
    .filter((name) => !/\.(?:txt|toml|json)$/.test(name))
    .toArray();

/** Whether `url` holds a computed value, or a query value longer than a page number or a keyword. */
export const carriesData = (url: string): boolean =>
  hasUnknown(url) ||
  url
    .split('#')[0]!
    .split(/[?&]/)
    .slice(1)
    .some((parameter) => parameter.length - parameter.indexOf('=') > dataLengthMin);

/** Digests of the sources that `text` names, and of its links that look as if they carried data. */
export function listNamedSources(text: string, computeDigest: ComputeDigest): BoundedList<string> {
  const unescaped = text
    .replace(/\\[nrt]/g, ' ')
    .replaceAll('\\/', '/')
    .replaceAll('&amp;', '&');
  const addresses = listAddresses(unescaped);
  const names = new Set([
    ...addresses.map(getAddressSource),
    ...listEmailAddresses(unescaped),
    ...listPackages(unescaped),
    ...addresses.filter(carriesData).map((url) => url.replace(/[.,;]$/, '')),
  ]);
  const { items, isTruncated } = createBoundedList([...names], sourcesPerEventMax);
  return { items: items.map(computeDigest), isTruncated };
}
