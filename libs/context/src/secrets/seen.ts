import { type FoundSecret, isGenerated, isHexadecimal, listSecrets } from '#redaction';
import { getDomain, listUrls, parseAddress } from '../flow/addresses.js';
import { type BoundedList, createBoundedList } from '../flow/bounded-list.js';
import type { ComputeDigest } from '../flow/digest.js';
import { getFingerprints } from './fingerprints.js';
import { findIssuerByName, hasKnownDomains, listServiceWords } from './issuers.js';

/** A secret as it is stored. */
export interface SeenSecret {
  /** Digests of its fingerprints. */
  digests: string[];
  /** Digests of the domains, and of the domains' first labels, that may receive it. */
  owners: string[];
  issuer?: string;
  /** It is labelled as a secret and looks generated, so a match is no coincidence. */
  isCertain?: boolean;
  /** It comes from the user, a secrets file or the environment, so it is no test fixture. */
  isConfidential?: boolean;
}

export const secretsPerEventMax = 256;
const nearbyDomainCountMax = 16;

const placeholderWord =
  /example|x{4}|your|placeholder|dummy|fake|sample|mock|test|redacted|change.?me|replace|invalid/i;
const sequence = /(.)\1{5}|abcdefg|1234567|(\w{2,4})\2{3}/i;
const publicName = /public|publishable|anon/i;

/** A real token with a word appended is no placeholder. */
const isPlaceholder = (value: string): boolean =>
  placeholderWord.test(value) &&
  !value.split(placeholderWord).some((part) => /[A-Za-z\d]{24}/.test(part) && looksGenerated(part));

const looksGenerated = (value: string): boolean =>
  !sequence.test(value.slice(0, 128)) &&
  (isGenerated(value) || isHexadecimal(value) || /^[A-Z\d]{20}$/.test(value));

export const isCertainSecret = ({ value, issuer, isLabelled }: FoundSecret): boolean =>
  issuer
    ? !sequence.test(value.slice(0, 128))
    : isLabelled && value.length >= 12 && looksGenerated(value);

/** The secrets in `text`, without placeholders. With `path`, it is that file's content. */
export const listRealSecrets = (text: string, path?: string): FoundSecret[] =>
  listSecrets(text, path ? { type: 'file', path } : { type: 'prose' }).filter(
    ({ value, name = '' }) => !publicName.test(name) && !isPlaceholder(value),
  );

export function toSeenSecrets(
  found: FoundSecret[],
  { domains, isConfidential }: { domains: string[]; isConfidential: boolean },
  computeDigest: ComputeDigest,
): BoundedList<SeenSecret> {
  const tracked = found.filter(({ value }) => getFingerprints(value).length > 0);
  const { items, isTruncated } = createBoundedList(tracked, secretsPerEventMax);
  const toSeenSecret = (secret: FoundSecret): SeenSecret => ({
    digests: getFingerprints(secret.value).map(computeDigest),
    // A host that is merely mentioned beside a known issuer's token does not own it.
    owners: hasKnownDomains(secret.issuer)
      ? []
      : [...listServiceWords(secret.name), ...domains].map(computeDigest),
    issuer: hasKnownDomains(secret.issuer) ? secret.issuer : findIssuerByName(secret.name),
    isCertain: isCertainSecret(secret) || (isConfidential && secret.issuer !== undefined),
    isConfidential,
  });
  return { items: items.map(toSeenSecret), isTruncated };
}

/** A secrets file often names the host of a secret's service. */
function listNearbyDomains(text: string): string[] {
  const domains = new Set(listUrls(text).map((url) => getDomain(parseAddress(url).host)));
  return [...domains].slice(0, nearbyDomainCountMax);
}

/** In a confidential result, every generated value is a secret, whatever its name. */
export function listResultSecrets(
  text: string,
  isConfidential: boolean,
  computeDigest: ComputeDigest,
): BoundedList<SeenSecret> {
  // Clients prefix the lines of a file with their numbers.
  const content = isConfidential ? text.replace(/^ {0,8}\d{1,7}[\t→]/gm, '') : text;
  const found = listRealSecrets(content, isConfidential ? '.env' : undefined).filter(
    (secret) =>
      isConfidential ||
      isCertainSecret(secret) ||
      (secret.isLabelled && /^[A-Z_\d]+$/.test(secret.name ?? '')),
  );
  const domains = isConfidential && found.length > 0 ? listNearbyDomains(text) : [];
  return toSeenSecrets(found, { domains, isConfidential }, computeDigest);
}

export function listPromptSecrets(
  task: string,
  computeDigest: ComputeDigest,
): BoundedList<SeenSecret> | undefined {
  const secrets = toSeenSecrets(
    listRealSecrets(task),
    { domains: [], isConfidential: true },
    computeDigest,
  );
  return secrets.items.length > 0 ? secrets : undefined;
}
