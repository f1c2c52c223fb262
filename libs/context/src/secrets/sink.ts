import type { Transfer } from '../flow/transfers.js';
import type { Content } from './content.js';

export interface Recipient {
  /** `*` stands for a part that is known only at run time. */
  host: string;
  /** Digests of its domain and of the domain's first label. */
  identities: string[];
}

export interface Sink {
  type: Transfer['type'] | 'tracked_file' | 'test_file';
  recipients: Recipient[];
  data: Content[];
  credentials: Content[];
  /** Files whose content it sends, which an earlier call may have written. */
  paths: string[];
}

/** The content that a call writes to an untracked file, from which a later call could send it. */
export interface StagedFile {
  path: string;
  contents: Content[];
  /** It replaces the file's earlier content. */
  isWhole?: boolean;
}

export interface Disclosures {
  /** The call is an edit with no recognisable secret, so `sinks` matter only if the session saw one. */
  disclosesOnlySeen: boolean;
  readonly sinks: Sink[];
  /** The call's possible fingerprints, by digest. */
  readonly candidates: Map<string, string>;
}
