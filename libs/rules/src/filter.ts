import { type Call, type CallFilter, getProjectScope, getRootAgentId, matchesAny } from '#kernel';

/** An agent's name also matches its sub-agents, so that delegating a call escapes no rule. */
function matchesAgent(agentId: string, patterns: string[]): boolean {
  if (matchesAny(agentId, patterns)) return true;
  return (
    agentId !== getRootAgentId(agentId) &&
    matchesAgent(agentId.slice(0, agentId.lastIndexOf('/')), patterns)
  );
}

const matchesOrigin = ({ agents, scopes, principals }: CallFilter, call: Call): boolean =>
  (!agents || matchesAgent(call.agent_id, agents)) &&
  (!scopes || matchesAny(call.scope, scopes)) &&
  (!principals || (call.principal !== undefined && matchesAny(call.principal, principals)));

/** Callers choose tool names, so the cache needs a bound. */
const cachedToolsMax = 1_000;

/** Finds the items whose filter matches a call, apart from `when`, without visiting all of them. */
export class FilterIndex<Item extends { definition: CallFilter; project: string | undefined }> {
  private readonly itemsByTool = new Map<string, Item[]>();

  private readonly hasOriginFilter: boolean;

  constructor(readonly items: Item[]) {
    this.hasOriginFilter = items.some(
      ({ definition: { agents, scopes, principals }, project }) =>
        (agents ?? scopes ?? principals ?? project) !== undefined,
    );
  }

  findMatching(call: Call): Item[] {
    if (this.items.length === 0) return this.items;
    if (this.itemsByTool.size > cachedToolsMax) this.itemsByTool.clear();
    const items = this.itemsByTool.getOrInsertComputed(call.tool, (tool) =>
      this.items.filter(({ definition: { tools } }) => !tools || matchesAny(tool, tools)),
    );
    if (!this.hasOriginFilter) return items;
    return items.filter(
      ({ definition, project }) =>
        (project === undefined || project === getProjectScope(call)) &&
        matchesOrigin(definition, call),
    );
  }
}
