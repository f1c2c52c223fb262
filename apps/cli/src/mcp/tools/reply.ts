import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Decision, StandingClient } from '#client';
import type { AgentSession } from '../session.js';

export const toToolResult = (value: Record<string, unknown>): CallToolResult => ({
  content: [{ type: 'text', text: JSON.stringify(value) }],
  structuredContent: value,
});

/** An allowlist, so that `repair` and future user-only fields never reach a model. */
export function pickModelFields(response: Decision): Partial<Decision> {
  const { decision, decision_id, reason, policy, relations, guard, evidence } = response;
  return { decision, decision_id, reason, policy, relations, guard, evidence };
}

export const callService = async (
  session: AgentSession,
  send: (client: StandingClient) => Promise<Record<string, unknown>>,
): Promise<CallToolResult> => toToolResult(await session.withClient(({ client }) => send(client)));
