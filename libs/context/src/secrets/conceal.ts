import { redactMatches } from '#redaction';
import type { BoundedList } from '../flow/bounded-list.js';
import type { ComputeDigest } from '../flow/digest.js';
import type { ContextReader } from '../store/entries.js';
import { ContentScanner } from './content.js';
import { findFingerprinted } from './fingerprints.js';
import type { SeenSecret } from './seen.js';
import { hasSeenSecrets, loadSecretIndex } from './store.js';

/** The possible fingerprints in a text, by digest. They are never stored. */
export type Candidates = Map<string, string>;

export function listTextCandidates(text: string, computeDigest: ComputeDigest): Candidates {
  const scanner = new ContentScanner(computeDigest);
  scanner.addCandidates(text);
  return scanner.candidates;
}

/**
 * Returns a function that removes the session's secrets, and the event's `ownSecrets`, from a text
 * of the event. Undefined if it has none. Redaction misses a secret that has no label there.
 */
export function createSecretRemover(
  context: ContextReader,
  sessionId: string,
  source: { readonly candidates?: Candidates },
  ownSecrets: BoundedList<SeenSecret> | undefined,
): ((text: string) => string) | undefined {
  if (!ownSecrets && !hasSeenSecrets(context, sessionId)) return undefined;
  const { candidates } = source;
  if (!candidates?.size) return undefined;
  const digests = [
    ...loadSecretIndex(context, sessionId).byDigest.keys(),
    ...(ownSecrets?.items.flatMap((secret) => secret.digests) ?? []),
  ];
  const fingerprints = new Set(digests.flatMap((digest) => candidates.get(digest) ?? []));
  if (fingerprints.size === 0) return undefined;
  return (text) => redactMatches(text, (part) => findFingerprinted(part, fingerprints));
}
