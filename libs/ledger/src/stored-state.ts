// The codec for `agents.facts` and the `facts` of a signed base. See docs/ledger.md#stored-formats.
import { type Facts, initialGlobalState, initialState, type GlobalState } from '#kernel';

/** Null for the initial state. A key is absent if the release that wrote it had no such fact. */
export type StoredFacts = Partial<Facts> | null;

export const encodeFacts = (facts: Facts): StoredFacts =>
  facts === initialState.facts ? null : facts;

export function decodeFacts(stored: StoredFacts): Facts {
  if (!stored) return initialState.facts;
  return {
    ...initialState.facts,
    ...stored,
    shadow: { ...initialState.facts.shadow, ...stored.shadow },
    ...(stored.regime && { regime: decodeGlobalState(stored.regime) }),
  };
}

export const decodeGlobalState = (stored?: Partial<GlobalState> | null): GlobalState => ({
  ...initialGlobalState,
  ...stored,
});
