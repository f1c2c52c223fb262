import { installExactMessageParser } from '../../mcp/exact-numbers.js';
import { resolveServerSpecs, type ServerOptions } from '../../mcp/gateway/config.js';
import { createGatewayServer } from '../../mcp/gateway/server.js';
import { ToolRegistry } from '../../mcp/gateway/tool-registry.js';
import { AgentSession, type SessionOptions } from '../../mcp/session.js';
import { serveUntilClosed } from '../../mcp/stdio.js';

export async function startMcpGateway(
  command: string[],
  options: SessionOptions & ServerOptions,
): Promise<void> {
  installExactMessageParser();
  const session = new AgentSession(options);
  await using registry = new ToolRegistry(resolveServerSpecs(command, options, process.env));
  await registry.open();
  await serveUntilClosed(() => createGatewayServer(registry, session));
}
