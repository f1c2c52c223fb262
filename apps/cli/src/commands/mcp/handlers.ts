import { McpServer } from '@modelcontextprotocol/server';
import { installExactMessageParser } from '../../mcp/exact-numbers.js';
import { version } from '#config/installation';
import { AgentSession, type SessionOptions } from '../../mcp/session.js';
import { serveUntilClosed } from '../../mcp/stdio.js';
import { registerCheckpointTools, registerFuseTools } from '../../mcp/tools/advice.js';
import { registerDecisionTools } from '../../mcp/tools/decisions.js';
import { registerHistoryTools } from '../../mcp/tools/history.js';
import { registerReplayTools } from '../../mcp/tools/replay.js';

export async function startMcpServer(options: SessionOptions): Promise<void> {
  installExactMessageParser();
  const session = new AgentSession(options);
  await serveUntilClosed(() => {
    const server = new McpServer({ name: 'standing', version });
    registerDecisionTools(server, session);
    registerHistoryTools(server, session);
    registerReplayTools(server);
    registerFuseTools(server, session);
    registerCheckpointTools(server, session);
    return server;
  });
}
