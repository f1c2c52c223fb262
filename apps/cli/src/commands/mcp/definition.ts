import type { Command } from 'commander';
import { collectValues, createLazyAction } from '../options.js';

const addSessionOptions = (command: Command, client: string): Command =>
  command
    .option('--client <name>', 'whose agent id and key to use', client)
    .option('--scope <scope>', 'by default, the repository or folder that it starts in')
    .option('--task <text>', 'what the agent is there to do, for Jev to judge calls against');

export function defineMcp(program: Command): void {
  addSessionOptions(program.command('mcp'), 'mcp')
    .description("serve Standing's own tools over MCP, on stdio")
    .action(createLazyAction(() => import('./handlers.js'), 'startMcpServer'));

  addSessionOptions(program.command('gateway'), 'gateway')
    .description('stand in front of MCP servers, and decide each call before it is forwarded')
    .argument('[command...]', 'a stdio server to start, after --')
    .option('--url <url>', 'a Streamable HTTP server')
    .option('--header <header>', '"Name: value" for --url; may be repeated', collectValues)
    .option('--name <name>', 'the name of that one server, as in mcp__NAME__tool', 'server')
    .option('--config <file>', 'a JSON file with "mcpServers"')
    .passThroughOptions()
    .action(createLazyAction(() => import('./gateway.js'), 'startMcpGateway'));
}
