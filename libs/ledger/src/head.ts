import { type AgentState, computeDueAt, computeTrust, initialState } from '#kernel';
import { genesisHash } from './chain.js';
import { decodeFacts, type StoredFacts } from './stored-state.js';

/** The state and hash after a chain's last event. */
export interface ChainHead {
  state: AgentState;
  hash: string;
}

export const emptyHead: ChainHead = { state: initialState, hash: genesisHash };

export interface StoredHead {
  id: string;
  version: number | string;
  at: number | string;
  hash: string;
  facts: StoredFacts;
}

export function toChainHead({ version, at, hash, facts }: StoredHead): ChainHead {
  return { hash, state: { version: Number(version), at: Number(at), facts: decodeFacts(facts) } };
}

/** The columns of `agents` that are derived from the state, for queries. */
export type DerivedColumns = { trust: string; suspended: boolean; due_at: number | null };

export const deriveColumns = (state: AgentState): DerivedColumns => ({
  trust: computeTrust(state.facts),
  suspended: state.facts.breaches.length > 0,
  due_at: computeDueAt(state),
});
