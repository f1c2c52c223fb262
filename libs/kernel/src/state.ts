import type { GlobalState } from './global-state.js';

/** `id` and `seq` are those of the event that recorded the fact. */
interface Fact {
  id: string;
  seq: number;
  scope: string;
}

/** An event that a verdict cites. */
export type Cause = Pick<Fact, 'id'>;

/** The `kind` of a violation recorded by a reviewer or an operator. */
export const humanKind = 'human';

export interface Breach extends Fact {
  kind: string;
  session?: string;
  /** Id of the decision, if a later event recorded the breach. */
  about?: string;
  /** Placeholder for the scope's evicted breaches. No review or bulk restore closes it. */
  dropped?: true;
}

export interface Strike extends Breach {
  until: number;
}

interface Supervision extends Fact {
  supervisor: string;
  until: number;
}

/** Applies to the agent `path` and all its descendants. */
interface PathFact extends Fact {
  path: string;
}

interface Revocation extends PathFact {
  role?: 'reviewer';
}

interface Limit extends PathFact {
  tools: string[];
}

/** A reviewer's time-limited approval or rejection of one call digest. */
export interface ReviewResolution extends Fact {
  about: string;
  digest: string;
  until: number;
  /** How many reviewers gave a permit. Default: 1. */
  reviewers?: number;
}

export interface Delegation {
  id: string;
  path: string;
  by: string;
  parent?: string;
  binds?: string[];
  tools?: string[];
  scopes?: string[];
  until?: number;
}

export interface Violations {
  breaches: Breach[];
  strikes: Strike[];
  firstOffences: { session: string; call: string }[];
}

export interface PendingRepair extends PathFact {
  action: 'restore' | 'narrow';
  supervisor: string;
  supervisionSeconds: number;
  only?: string[];
  keeps?: string[];
}

/** The stored state of a root agent, from which its relations are derived. */
export interface Facts extends Violations {
  supervisions: Supervision[];
  revocations: Revocation[];
  limits: Limit[];
  pendingRepairs: PendingRepair[];
  /** The newest repair per scope. Evidence about earlier calls has no effect. */
  lastRepairs: Fact[];
  permits: ReviewResolution[];
  refusals: ReviewResolution[];
  delegations: Delegation[];
  /** Violations of calls in shadow mode. No relation depends on them. */
  shadow: Violations;
  /** Set only on the system chain. */
  regime?: GlobalState;
  /** The newest instructions, so that a task sent with every call is recorded once. */
  instructions: { session: string; path: string; digest: string }[];
}

export interface AgentState {
  /** The `seq` of the newest event. */
  version: number;
  at: number;
  facts: Facts;
}

export const initialState: AgentState = {
  version: 0,
  at: 0,
  facts: {
    breaches: [],
    strikes: [],
    supervisions: [],
    revocations: [],
    limits: [],
    pendingRepairs: [],
    lastRepairs: [],
    firstOffences: [],
    permits: [],
    refusals: [],
    delegations: [],
    shadow: { breaches: [], strikes: [], firstOffences: [] },
    instructions: [],
  },
};

/** Violations belong to the root agent, so narrowing one sub-agent must not clear them. */
export const shouldClearViolations = (action: PendingRepair['action'], path: string): boolean =>
  action === 'restore' || !path.includes('/');

function listTimedFacts(facts: Facts): { id: string; until: number }[] {
  if (facts === initialState.facts) return [];
  const { strikes, supervisions, permits, refusals, shadow } = facts;
  return [...strikes, ...supervisions, ...permits, ...refusals, ...shadow.strikes];
}

/** The facts that an approval or a repair can close. */
export function listClosableFacts(facts: Facts): (Breach | ReviewResolution)[] {
  const { breaches, strikes, refusals, shadow } = facts;
  return [...breaches, ...strikes, ...refusals, ...shadow.breaches, ...shadow.strikes];
}

export function listExpiredFactIds(facts: Facts, now: number): string[] {
  return listTimedFacts(facts)
    .filter(({ until }) => until <= now)
    .map(({ id }) => id);
}

/** When a job must next repair or expire a fact of this agent. Null if never. */
export function computeDueAt({ facts, at }: AgentState): number | null {
  if (facts.pendingRepairs.length > 0) return at;
  const timed = listTimedFacts(facts);
  if (timed.length === 0) return null;
  return timed.reduce((earliest, { until }) => Math.min(earliest, until), Infinity);
}
