/** Trust and Authorization belong to the first segment of an agent's path. */
export function getRootAgentId(agentId: string): string {
  const slashIndex = agentId.indexOf('/');
  return slashIndex === -1 ? agentId : agentId.slice(0, slashIndex);
}

/** Ids that start with a dot are reserved for the service's chains. */
export const isAgentId = (id: string): boolean => !id.startsWith('.');

export function isSameOrDescendantAgent(agentId: string, path: string): boolean {
  return agentId === path || agentId.startsWith(`${path}/`);
}

/** Scopes and tools are named exactly, or by a prefix that ends in `*`. */
export const namePattern = /^[^*]*\*?$/;
export const namePatternMessage = 'a * may only come last';

export function matchesAny(name: string, patterns: readonly string[]): boolean {
  return patterns.some((pattern) =>
    pattern.endsWith('*') ? name.startsWith(pattern.slice(0, -1)) : name === pattern,
  );
}
