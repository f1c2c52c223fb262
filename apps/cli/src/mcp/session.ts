import { randomUUID } from 'node:crypto';
import { type DecideRequest, type Decision, StandingClient, StandingError } from '#client';
import { loadConnection, loadEnvironment, loadProfile } from '#config';
import { identifier } from '#contract';
import { resolveProjectContext } from '#integrations/hooks';
import { ensureRunning } from '#local-runtime/daemon';
import { writeStderr } from './stdio.js';

export interface SessionOptions {
  client: string;
  scope?: string;
  task?: string;
}

export type ToolCall = Pick<DecideRequest, 'tool' | 'input' | 'attended'> & { call_id: string };

interface Connection {
  client: StandingClient;
  agentId: string;
}

/** With two request attempts, stays under the 60 s timeout of MCP clients. */
const startWaitMs = 25_000;

/** The agent's identity and scope, fixed at process start. No tool can change them. */
export class AgentSession {
  readonly id = `mcp-${randomUUID()}`;
  readonly scope: string;
  private readonly project = resolveProjectContext(process.cwd());
  private connection: Connection | undefined;

  constructor(private readonly options: SessionOptions) {
    if (!/^\w[\w.-]*$/.test(options.client)) {
      throw new Error('--client: expected a name such as cursor.');
    }
    this.scope = options.scope ?? this.project.scope;
    const issue = identifier.safeParse(this.scope).error?.issues[0];
    if (issue) throw new Error(`--scope: ${issue.message}.`);
  }

  async decide(call: ToolCall): Promise<Decision> {
    const decision = await this.withClient(({ client, agentId }) =>
      client.decide({
        ...call,
        agent_id: agentId,
        session_id: this.id,
        scope: this.scope,
        task: this.options.task,
        cwd: process.cwd(),
        workspace: this.project.workspace,
      }),
    );
    if (decision.repair && decision.reason.code !== 'no_judge') {
      const verdict = decision.decision === 'deny' ? 'denied' : 'held';
      writeStderr(`${call.tool} was ${verdict}.\n${decision.repair}`);
    }
    return decision;
  }

  /** Retries `callback` once after starting the service. Thrown errors are visible to the model. */
  async withClient<Result>(callback: (connection: Connection) => Promise<Result>): Promise<Result> {
    const runCallback = async (): Promise<Result> =>
      callback((this.connection ??= await this.connect()));
    try {
      return await runCallback().catch(async (error: unknown) => {
        // A first start creates the key.
        if (isConnectionError(error)) this.connection = undefined;
        else throw error;
        await ensureRunning(process.env, { waitMs: startWaitMs });
        return runCallback();
      });
    } catch (cause) {
      if (isRequestError(cause)) throw cause;
      // Reconnect next time: `standing connect` may have saved a new key.
      this.connection = undefined;
      writeStderr((cause as Error).message);
      throw new Error(
        "Standing is unavailable, so nothing is allowed. Stop and tell the user: this MCP server's log says how to fix it.",
        { cause },
      );
    }
  }

  private async connect(): Promise<Connection> {
    const { agent_id, key } = loadProfile(process.env, this.options.client);
    const client = new StandingClient({ ...loadConnection(process.env), key });
    const { STANDING_KEY, STANDING_AGENT_ID } = loadEnvironment(process.env);
    const isNamedByKey = STANDING_KEY !== undefined && STANDING_AGENT_ID === undefined;
    const keyAgentId = isNamedByKey ? (await client.status()).caller.agent_id : null;
    return { client, agentId: keyAgentId ?? agent_id };
  }
}

const isConnectionError = (error: unknown): boolean =>
  error instanceof StandingError && error.status === undefined;

/** Only these errors reach the model: other messages may contain repair commands. */
const isRequestError = (error: unknown): boolean =>
  error instanceof StandingError && [400, 404, 409, 413].includes(error.status ?? 0);
