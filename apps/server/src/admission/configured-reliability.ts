import type { Policy, Ppm } from '#kernel';

/** The policy's value for `source`, else that of its API key, else the guard's. */
export function getConfiguredReliability(
  { sources }: Policy,
  source: string,
  key?: { reliability_ppm: Ppm | null },
): Ppm {
  return Object.hasOwn(sources, source)
    ? sources[source]!
    : (key?.reliability_ppm ?? sources.guard);
}
