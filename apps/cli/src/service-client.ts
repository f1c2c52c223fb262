import { StandingClient, StandingError } from '#client';
import { loadConnection } from '#config';
import type { AgentView } from '#contract';

/** Keyed by HTTP status, which is undefined for a connection error. */
const remedies = new Map([
  [undefined, 'Start it with "standing start", or set STANDING_URL.'],
  [401, "Set STANDING_KEY, or STANDING_HOME to the service's home."],
]);

/** Passes a client to `handler`, and appends a remedy to its connection and 401 errors. */
export function withService<Args extends unknown[], Result>(
  handler: (client: StandingClient, ...args: Args) => Promise<Result>,
): (...args: Args) => Promise<Result> {
  return async (...args) => {
    try {
      return await handler(new StandingClient(loadConnection(process.env)), ...args);
    } catch (cause) {
      if (!(cause instanceof StandingError && remedies.has(cause.status))) throw cause;
      throw new Error(`${cause.message}\n${remedies.get(cause.status)}`, { cause });
    }
  };
}

/** Throws on an unknown `agentId`, so that a typo does not appear to succeed. */
export function requireAgent(client: StandingClient, agentId: string): Promise<AgentView> {
  return client.agent(agentId).catch((cause: unknown) => {
    if (!(cause instanceof StandingError) || cause.status !== 404) throw cause;
    const remedy = 'Check the name with "standing agents", or pass --new-agent.';
    throw new Error(`${cause.message} ${remedy}`, { cause });
  });
}
