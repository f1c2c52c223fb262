import { resolve } from 'node:path';
import type { CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import * as api from '#contract';
import type { AgentSession } from '../session.js';
import { callService, toToolResult } from './reply.js';

const annotations = { destructiveHint: false, openWorldHint: false };

async function checkCommand(
  session: AgentSession,
  input: string,
  cwd: string,
): Promise<CallToolResult> {
  const request = { task: api.shellGuardTask, kind: 'bool', input, context: { cwd } } as const;
  const { action, confidence, value, cached, reason, trace_id, guard } = await session.withClient(
    ({ client, agentId }) =>
      client.tasks.decide({ ...request, client_id: agentId }, { scope: session.scope }),
  );
  const recommendation = action === 'allow' ? 'allow' : action === 'deny' ? 'block' : 'confirm';
  const verdict = { action, confidence, is_destructive: value, cached, reason, recommendation };
  return toToolResult({ ...verdict, guard, trace_id });
}

export function registerFuseTools(server: McpServer, session: AgentSession): void {
  const options = { scope: session.scope };
  server.registerTool(
    'fuse_guard',
    {
      description:
        'Check a shell command without running it. Put it to the user on "confirm", and do not run it on "block". This is advice on the command alone, and grants no permission.',
      inputSchema: z.strictObject({ command: z.string(), cwd: z.string().nullish() }),
      annotations,
    },
    ({ command, cwd }) => checkCommand(session, command, resolve(cwd ?? '.')),
  );
  server.registerTool(
    'fuse_prune',
    {
      description:
        "Say which turns of a conversation a goal still needs: keep, truncate or drop for each. The user's and the system's turns are kept, and a tool call stays with its result.",
      inputSchema: api.pruneRequest,
      annotations,
    },
    // Omit `turns`: returning them would grow the context that the caller is pruning.
    async (request) => {
      const reply = await session.withClient(({ client }) => client.advice.prune(request, options));
      return toToolResult({ ...reply, turns: undefined });
    },
  );
  server.registerTool(
    'fuse_verify',
    {
      description:
        'Check a statement against a context. On the action "ask", do not rely on the answer. "verified" is null if it could not be checked.',
      inputSchema: api.verifyRequest,
      annotations,
    },
    (request) => callService(session, ({ advice }) => advice.verify(request, options)),
  );
  server.registerTool(
    'fuse_route',
    {
      description:
        'Choose the option that best fits a query. On the action "ask", do not rely on the answer. "selected" is null if none could be chosen.',
      inputSchema: api.routeRequest,
      annotations,
    },
    (request) => callService(session, ({ advice }) => advice.route(request, options)),
  );
}

export function registerCheckpointTools(server: McpServer, session: AgentSession): void {
  const options = { scope: session.scope };
  server.registerTool(
    'classify_decision',
    {
      description:
        'Get a quick second opinion on a decision with 2 to 10 known choices. On "needs_deeper_review", work it out yourself or ask the user. It is advice: it does nothing, and permits nothing. Afterwards, call record_route.',
      inputSchema: api.classifyRequest,
      annotations,
    },
    (request) => callService(session, ({ advice }) => advice.classify(request, options)),
  );
  server.registerTool(
    'record_route',
    {
      description:
        'Record the choice that was finally taken after classify_decision, whether or not it was the one advised.',
      inputSchema: api.routeTakenRequest,
      annotations: { ...annotations, idempotentHint: true },
    },
    (request) => callService(session, ({ advice }) => advice.recordRoute(request)),
  );
}
