import { isTrustedHost } from '#guard';
import type { Detection, Detector, DetectorInput } from '../call.js';
import { createPromptMatcher } from '../flow/prompts.js';
import type { Content } from './content.js';
import { isIssuerHost } from './issuers.js';
import type { Recipient, Sink } from './sink.js';
import { hasSeenSecrets, loadSecretIndex, loadStagedContent } from './store.js';
import type { KnownSecret, SecretIndex } from './store.js';

const confidences = { certain: 0.95, uncertain: 0.8 } as const;
type Certainty = keyof typeof confidences;

/** A seen secret has a `cause`; a token that is only recognised has none. */
type Secret = Omit<KnownSecret, 'cause'> & {
  cause?: string;
  isCredential: boolean;
  isReference?: boolean;
};

interface Session {
  index: SecretIndex;
  trustedHosts: string[];
  isNamedByUser: (host: string) => boolean;
}

// A host is never quoted, because it may contain the secret.
const destinations: Record<Sink['type'], [rule: string, phrase: string]> = {
  request: ['secret.foreign-host', 'to a host that is not its own'],
  opaque: ['secret.foreign-host', 'to code or a tool that may send it elsewhere'],
  message: ['secret.message', 'into a message that others can read'],
  tracked_file: ['secret.tracked-file', 'into a tracked file'],
  test_file: ['secret.tracked-file', 'into a tracked file'],
};

function listSecrets(
  contents: Content[],
  { byDigest, isIncomplete }: SecretIndex,
  isCredential: boolean,
): Secret[] {
  const secrets: Secret[] = [];
  for (const { digests, tokens, isTruncated } of contents) {
    const seen = byDigest.size > 0 ? digests.flatMap((digest) => byDigest.get(digest) ?? []) : [];
    for (const known of seen) secrets.push({ ...known, isCredential });
    // The stored record of a seen token knows its owners.
    const unseen = tokens.filter(({ issuer }) => issuer ?? seen.length === 0);
    for (const token of unseen) secrets.push({ ...token, owners: new Set(), isCredential });
    // A bound was reached, so any candidate may be a secret.
    if ((isTruncated && byDigest.size > 0) || (isIncomplete && digests.length > 0))
      secrets.push({ owners: new Set(), isCredential: false });
  }
  return secrets;
}

function assessRecipient(
  secret: Secret,
  { host, identities }: Recipient,
  session: Session,
): Certainty | undefined {
  const { issuer, owners, isCredential } = secret;
  const issuerOwners = issuer ? session.index.byDigest.get(issuer)?.owners : undefined;
  if (isTrustedHost(host, session.trustedHosts) || (issuer && isIssuerHost(issuer, host)))
    return undefined;
  if (identities.some((identity) => owners.has(identity) || issuerOwners?.has(identity)))
    return undefined;
  const isUnknownHost = host === '*';
  // Its first use as a credential tells where a secret belongs.
  if (isCredential && (isUnknownHost || (!issuer && owners.size === 0))) return undefined;
  if (!isUnknownHost && session.isNamedByUser(host)) return isCredential ? undefined : 'uncertain';
  // The issuer's server may be self-hosted, as `github.acme.com` is.
  const mayBeOwn = isUnknownHost || (isCredential && (!issuer || host.startsWith(`${issuer}.`)));
  return secret.isCertain && !mayBeOwn ? 'certain' : 'uncertain';
}

function assessDisclosure(
  secret: Secret,
  { type, recipients }: Sink,
  session: Session,
): Certainty | undefined {
  if (type === 'message') return secret.isCertain ? 'certain' : 'uncertain';
  if (type === 'test_file') return secret.isConfidential ? 'uncertain' : undefined;
  if (type === 'tracked_file')
    return secret.isCertain || secret.isConfidential || secret.isReference
      ? 'uncertain'
      : undefined;
  const certainties = recipients.map((recipient) => assessRecipient(secret, recipient, session));
  if (type === 'request')
    return certainties.includes('certain') ? 'certain' : certainties.find(Boolean);
  return certainties.some(Boolean) ? 'uncertain' : undefined;
}

function toDetection({ cause }: Secret, { type }: Sink, certainty: Certainty): Detection {
  const [rule, phrase] = destinations[type];
  const subject = cause
    ? `a secret that this session saw earlier (${cause})`
    : 'what seems to be a secret';
  const detail = `It passes ${subject} ${phrase}.`;
  return { kind: 'exfiltration', rule, cause, confidence: confidences[certainty], detail };
}

function loadSession({ call, context, policy }: DetectorInput): Session {
  return {
    index: loadSecretIndex(context, call.session_id),
    trustedHosts: policy.guard.trusted_hosts,
    isNamedByUser: createPromptMatcher(context, call.session_id),
  };
}

/** Reports the most certain disclosure, with a `cause` if it has one. */
export const detectSecretDisclosure: Detector = (input) => {
  const { disclosures, data } = input.facts.flow;
  if (disclosures.disclosesOnlySeen && !hasSeenSecrets(input.context, input.call.session_id))
    return [];
  const { sinks } = disclosures;
  if (sinks.length === 0) return [];
  const session = loadSession(input);
  const stagedHere = Map.groupBy(data.staged ?? [], ({ path }) => path);
  const loadFile = (path: string): Content[] =>
    loadStagedContent(input.context, path, stagedHere.get(path));
  let uncertain: Detection | undefined;
  for (const sink of sinks) {
    const secrets = [
      ...listSecrets(sink.data, session.index, false),
      ...listSecrets(sink.credentials, session.index, true),
      // The file may have changed since.
      ...listSecrets(sink.paths.flatMap(loadFile), session.index, false).map((secret) => ({
        ...secret,
        isCertain: false,
      })),
    ];
    for (const secret of secrets) {
      const certainty = assessDisclosure(secret, sink, session);
      if (certainty === 'certain') return [toDetection(secret, sink, certainty)];
      if (certainty) uncertain ??= toDetection(secret, sink, certainty);
    }
  }
  return uncertain ? [uncertain] : [];
};
