// A result is scanned without state, on any thread. Only digests leave the scan.
import type { DecisionEvent, GuardReport } from '#kernel';
import { reportsCreation } from './paths/creations.js';
import type { PayloadData } from './reducer.js';
import { listResultSecrets } from './secrets/seen.js';
import type { ContextReader } from './store/entries.js';
import { listNamedSources } from './untrusted/sources.js';
import { findCallOrigin } from './flow/origin.js';
import { omitEmptyList } from './flow/bounded-list.js';
import type { ComputeDigest } from './flow/digest.js';
import { flattenJson } from './flow/json-text.js';

export type ResultFacts = Pick<PayloadData, 'secrets' | 'sources' | 'created'>;

export function scanResult(
  result: unknown,
  guard: GuardReport,
  computeDigest: ComputeDigest,
): ResultFacts {
  const text = flattenJson(result);
  const isConfidential = [guard.rule, ...(guard.also ?? [])].some((rule) =>
    rule?.startsWith('secret.'),
  );
  return {
    secrets: omitEmptyList(listResultSecrets(text, isConfidential, computeDigest)),
    sources: omitEmptyList(listNamedSources(text, computeDigest)),
    created: reportsCreation(result) || undefined,
  };
}

/** The part of `facts` that the context needs, given the call that returned them. */
export function selectResultFacts(
  context: ContextReader,
  decision: DecisionEvent,
  facts: ResultFacts,
): ResultFacts | undefined {
  const { secrets, created } = facts;
  const sources = facts.sources && findCallOrigin(context, decision)?.trust && facts.sources;
  return secrets || sources || created ? { secrets, sources, created } : undefined;
}
