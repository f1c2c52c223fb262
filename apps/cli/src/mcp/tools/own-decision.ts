import { type Explanation, StandingError } from '#client';
import type { EventView } from '#contract';
import { isSameOrDescendantAgent } from '#kernel';
import type { AgentSession } from '../session.js';

/** The key may be an admin key, so access is restricted to the session's agent here. */
export function loadOwnDecision(session: AgentSession, id: string): Promise<Explanation> {
  return session.withClient(async ({ client, agentId }) => {
    const isOwn = ({ agent_id }: EventView): boolean => isSameOrDescendantAgent(agent_id, agentId);
    const explanation = await client.explain(id).catch(handleNotFound);
    if (!explanation || !isOwn(explanation.event)) {
      throw new StandingError(`This agent has no decision ${id}.`, 404);
    }
    return { ...explanation, causes: explanation.causes.filter(isOwn) };
  });
}

export function handleNotFound(error: unknown): undefined {
  if (error instanceof StandingError && error.status === 404) return undefined;
  throw error;
}
