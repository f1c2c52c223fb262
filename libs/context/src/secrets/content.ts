import type { FoundSecret } from '#redaction';
import type { ComputeDigest } from '../flow/digest.js';
import { appendDecoded } from './decode.js';
import { listCandidates } from './fingerprints.js';
import { hasKnownDomains } from './issuers.js';
import { isCertainSecret, listRealSecrets } from './seen.js';

/** A recognisable token, or a reference to a secret variable. */
interface Token {
  issuer?: string;
  isCertain: boolean;
  isReference?: boolean;
}

/** What some outgoing text may disclose. */
export interface Content {
  /** Digests of the fingerprints of every secret that it may contain. */
  digests: string[];
  tokens: Token[];
  /** `digests` is incomplete. */
  isTruncated?: boolean;
}

const digestsPerCallMax = 50_000;

/** Scans the texts of one call. Each distinct text is scanned once. */
export class ContentScanner {
  private readonly scans = new Map<string, { content: Content; found: FoundSecret[] }>();
  /** The text of each digest so far. */
  readonly candidates = new Map<string, string>();
  private readonly digestsByCandidate = new Map<string, string>();

  constructor(private readonly computeDigest: ComputeDigest) {}

  scanText(text: string): { content: Content; found: FoundSecret[] } {
    return this.scans.getOrInsertComputed(text, () => {
      const decoded = appendDecoded(text);
      const found = listRealSecrets(decoded);
      return { content: { ...this.computeDigests(decoded), tokens: listTokens(found) }, found };
    });
  }

  /** Adds to `candidates` a text that may be stored although it is not sent. */
  addCandidates(text: string): void {
    if (!this.scans.has(text)) this.computeDigests(appendDecoded(text));
  }

  private computeDigests(text: string): Omit<Content, 'tokens'> {
    const { candidates, digestsByCandidate, computeDigest } = this;
    const digests = new Set<string>();
    for (const candidate of listCandidates(text)) {
      if (candidates.size >= digestsPerCallMax && !digestsByCandidate.has(candidate))
        return { digests: [...digests], isTruncated: true };
      const digest = digestsByCandidate.getOrInsertComputed(candidate, computeDigest);
      digests.add(digest);
      candidates.set(digest, candidate);
    }
    return { digests: [...digests] };
  }
}

/** One token for each issuer and certainty, so that their number needs no bound. */
function listTokens(found: FoundSecret[]): Token[] {
  const tokens = new Map<string, Token>();
  for (const secret of found) {
    if (!secret.issuer) continue;
    const issuer = hasKnownDomains(secret.issuer) ? secret.issuer : undefined;
    const isCertain = isCertainSecret(secret);
    tokens.set(`${issuer} ${isCertain}`, { issuer, isCertain });
  }
  return [...tokens.values()];
}
