import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { registerCleanup, standingBin, createTempDirectory } from '../../support/processes.js';

/** Connects the official MCP client to `standing ...args`. `onElicit` enables elicitation. */
export async function connectMcpClient(
  args,
  { env, cwd = createTempDirectory(), onElicit, mode = 'legacy' },
) {
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: onElicit ? { elicitation: {} } : {}, versionNegotiation: { mode } },
  );
  if (onElicit) client.setRequestHandler('elicitation/create', onElicit);
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [standingBin, ...args],
    env: { HOME: createTempDirectory(), ...env },
    cwd,
    stderr: 'pipe',
  });
  const log = { text: '' };
  transport.stderr.on('data', (chunk) => (log.text += chunk));
  registerCleanup(() => client.close());
  await client.connect(transport);
  const callTool = async (name, input = {}, options) => {
    const result = await client.callTool({ name, arguments: input }, options);
    return {
      isError: !!result.isError,
      text: result.content[0].text,
      data: result.structuredContent,
    };
  };
  const listToolNames = async () => (await client.listTools()).tools.map(({ name }) => name);
  return { client, call: callTool, listToolNames, log };
}
