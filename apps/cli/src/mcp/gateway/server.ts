import { randomUUID } from 'node:crypto';
import type {
  CallToolResult,
  InputRequiredResult,
  Progress,
  ServerContext,
} from '@modelcontextprotocol/server';
import { ProtocolError, ProtocolErrorCode, Server } from '@modelcontextprotocol/server';
import type { Decision, OutcomeRequest } from '#client';
import { version } from '#config/installation';
import { canAskUser, formatRefusal } from '#contract/messages';
import type { AgentSession, ToolCall } from '../session.js';
import { writeStderr } from '../stdio.js';
import { Approvals } from './approvals.js';
import type { Route, ToolRegistry } from './tool-registry.js';

/** The maximum setTimeout delay: the client controls the timeout by cancelling. */
const noTimeoutMs = 2 ** 31 - 1;

const createErrorResult = (text: string): CallToolResult => ({
  isError: true,
  content: [{ type: 'text', text }],
});

export function createGatewayServer(registry: ToolRegistry, session: AgentSession): Server {
  const server = new Server(
    { name: 'standing-gateway', version },
    { capabilities: { tools: { listChanged: true } } },
  );
  const enforcer = new CallEnforcer(session, new Approvals(server));
  registry.onChange = () => void server.sendToolListChanged().catch(logError);
  server.setRequestHandler('tools/list', () => ({
    tools: [...registry.routes.values()].map(({ tool }) => tool),
  }));
  server.setRequestHandler('tools/call', ({ params }, context) => {
    const route = registry.routes.get(params.name);
    if (!route) {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No tool is named ${params.name}.`);
    }
    return enforcer.handleCall(route, params.arguments, context);
  });
  return server;
}

class CallEnforcer {
  constructor(
    private readonly session: AgentSession,
    private readonly approvals: Approvals,
  ) {}

  async handleCall(
    route: Route,
    input: ToolCall['input'],
    context: ServerContext,
  ): Promise<CallToolResult | InputRequiredResult> {
    const tool = `mcp__${route.upstream.spec.name}__${route.tool.name}`;
    const call = { tool, input, call_id: randomUUID() };
    const answer = this.approvals.takeAnswer(call, context);
    if (answer?.isApproved === false) {
      const message = 'The user did not approve this call. Do not work around it.';
      return this.blockCall(answer.decision, message);
    }
    let decision: Decision;
    try {
      // Decide an approved call again: the agent may have been suspended during the prompt.
      decision = await this.session.decide(answer?.call ?? call);
    } catch (error) {
      return createErrorResult(`This call did not run. ${(error as Error).message}`);
    }
    if (context.mcpReq.signal.aborted) return this.blockCall(decision, 'The call was cancelled.');
    const isAsk = canAskUser(decision);
    const isAskResolved = answer !== undefined || decision.reason.code === 'no_judge';
    if (decision.decision === 'allow' || (isAsk && isAskResolved)) {
      let result: CallToolResult | undefined;
      try {
        return (result = await forwardCall(route, input, context));
      } finally {
        // Awaited, so that the agent's next call is decided with this result's facts.
        await this.recordOutcome(
          decision,
          result && !result.isError ? 'executed' : 'failed',
          result,
        );
      }
    }
    if (isAsk && this.approvals.canAsk(context))
      return this.approvals.requestApproval(call, decision);
    const message = `${formatRefusal(decision)} They can find it in this MCP server's log.`;
    return this.blockCall(decision, message);
  }

  private blockCall(decision: Decision, message: string): CallToolResult {
    void this.recordOutcome(decision, 'blocked');
    return createErrorResult(message);
  }

  private async recordOutcome(
    { decision_id }: Decision,
    outcome: OutcomeRequest['outcome'],
    result?: CallToolResult,
  ): Promise<void> {
    await this.session
      .withClient(({ client }) => client.recordOutcome({ decision_id, outcome, result }))
      .catch(logError);
  }
}

function forwardCall(
  { tool, upstream }: Route,
  input: ToolCall['input'],
  { mcpReq }: ServerContext,
): Promise<CallToolResult> {
  const progressToken = mcpReq._meta?.progressToken;
  const forwardProgress = (progress: Progress): void =>
    void mcpReq
      .notify({ method: 'notifications/progress', params: { ...progress, progressToken } })
      .catch(logError);
  return upstream.client.callTool(
    { name: tool.name, arguments: input ?? undefined },
    {
      toolDefinition: tool,
      signal: mcpReq.signal,
      timeout: noTimeoutMs,
      onprogress: progressToken === undefined ? undefined : forwardProgress,
    },
  );
}

const logError = ({ message }: Error): void => writeStderr(message);
