import { randomUUID } from 'node:crypto';
import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { decideRequest, outcomeRequest, recordId } from '#contract';
import type { AgentSession } from '../session.js';
import { loadOwnDecision } from './own-decision.js';
import { callService, pickModelFields, toToolResult } from './reply.js';

const annotations = { destructiveHint: false, openWorldHint: false };

export function registerDecisionTools(server: McpServer, session: AgentSession): void {
  server.registerTool(
    'decide',
    {
      description:
        'Ask whether a tool call that you are about to make may run. Run it on "allow", put it to the user on "ask", and stop on "deny". The call goes on your record and can suspend you, so do not try out calls that you would not make.',
      inputSchema: z.strictObject({
        tool: decideRequest.shape.tool.describe("The tool's name"),
        input: decideRequest.shape.input.unwrap().unwrap().optional(),
        attended: decideRequest.shape.attended.unwrap().unwrap().optional(),
      }),
      annotations,
    },
    async (call) =>
      toToolResult(pickModelFields(await session.decide({ ...call, call_id: randomUUID() }))),
  );

  server.registerTool(
    'record_outcome',
    {
      description: 'Record what became of a call that was decided.',
      inputSchema: z.strictObject({
        decision_id: recordId,
        outcome: outcomeRequest.shape.outcome.exclude(['policy_breach_confirmed']),
        result: outcomeRequest.shape.result,
      }),
      annotations: { ...annotations, idempotentHint: true },
    },
    async (request) => {
      await loadOwnDecision(session, request.decision_id);
      return callService(session, (client) => client.recordOutcome(request));
    },
  );
}
