import type { McpServerFactory } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { limits } from '#contract/limits';
import { escapeLines } from '../output.js';
import { waitForStopSignal } from '../stop-signal.js';

/** A longer message closes the connection, so this exceeds `bodyBytes`, which rejects one call. */
export const messageBytesMax = 8 * limits.bodyBytes;

/** MCP clients log stderr for the user; the model does not see it. */
export function writeStderr(text: string): void {
  console.error(`standing: ${escapeLines(text.split('\n'))}`);
}

export async function serveUntilClosed(factory: McpServerFactory): Promise<void> {
  const transport = new StdioServerTransport(process.stdin, process.stdout, {
    maxBufferSize: messageBytesMax,
  });
  const served = serveStdio(factory, { transport, onerror: ({ message }) => writeStderr(message) });
  const closed = new Promise<void>((resolve) => {
    const { onclose } = transport;
    transport.onclose = () => {
      onclose?.();
      resolve();
    };
  });
  await Promise.race([closed, waitForStopSignal()]);
  await served.close();
}
