import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { formatIsoTime, truncateText } from '#common/text';
import { type EventView, recordId, type RelationsView } from '#contract';
import type { AgentSession } from '../session.js';
import { handleNotFound, loadOwnDecision } from './own-decision.js';
import { pickModelFields, toToolResult } from './reply.js';

const annotations = { readOnlyHint: true, openWorldHint: false };
const textCharactersMax = 2_000;
const eventFields = ['id', 'type', 'scope', 'tool', 'verdict', 'action', 'kind', 'outcome'];

const initialRelations: RelationsView = {
  trust: 'active',
  delegation: 'active',
  authorization: 'active',
  supervision: null,
};

export function registerHistoryTools(server: McpServer, session: AgentSession): void {
  server.registerTool(
    'get_relations',
    {
      description:
        'Where you stand in this scope: trust, delegation, authorization and supervision.',
      inputSchema: z.strictObject({}),
      annotations,
    },
    () =>
      session.withClient(async ({ client, agentId }) => {
        const context = { scope: session.scope, session_id: session.id };
        const view = await client.agent(agentId, context).catch(handleNotFound);
        return toToolResult({
          agent_id: agentId,
          ...context,
          relations: view?.relations ?? initialRelations,
          suspended_scopes: view?.suspended_scopes ?? [],
        });
      }),
  );

  server.registerTool(
    'explain',
    {
      description: 'Why one of your calls was decided as it was: its evidence and earlier causes.',
      inputSchema: z.strictObject({ decision_id: recordId }),
      annotations,
    },
    async ({ decision_id }) => {
      const explanation = await loadOwnDecision(session, decision_id);
      return toToolResult({
        ...pickModelFields(explanation),
        call: summarizeEvent(explanation.event),
        context: explanation.context,
        causes: explanation.causes.map(summarizeEvent),
        later: explanation.later.map(summarizeEvent),
      });
    },
  );
}

/** Bounds the size for a model's context, and omits operators' notes. */
function summarizeEvent(event: EventView): object {
  const input = event.text?.input;
  return {
    ...Object.fromEntries(Object.entries(event).filter(([name]) => eventFields.includes(name))),
    at: formatIsoTime(event.at),
    ...(input && { input: truncateText(JSON.stringify(input), textCharactersMax) }),
  };
}
