import type { Verdict } from './enums.js';

/** Each list holds exact names, or prefixes that end in `*`. An omitted list matches every call. */
export interface CallFilter {
  tools?: string[];
  agents?: string[];
  scopes?: string[];
  principals?: string[];
  /** A CEL condition. */
  when?: string;
}

export interface PolicyRule extends CallFilter {
  id: string;
  effect: Verdict;
  message?: string;
  /** For `deny`. */
  penalty?: 'strike' | 'breach';
  /** For `ask`: only this many different reviewers can approve the call. */
  reviewers?: number;
  /** Its matches are recorded, and change no verdict. */
  shadow?: boolean;
}

/** The calls of the last `seconds`, as a rule sees them. */
export interface HistoryWindow extends CallFilter {
  per: 'agent' | 'session' | 'principal';
  seconds: number;
  status: 'allowed' | 'executed' | 'failed' | 'refused';
  /** CEL expressions, by field name. */
  fields: Record<string, string>;
}
