import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import type { Tool, Transport } from '@modelcontextprotocol/server';
import { version } from '#config/installation';
import { createOutputValidator, restoreRawNumbers } from '../exact-numbers.js';
import { messageBytesMax, writeStderr } from '../stdio.js';
import type { ServerSpec } from './config.js';

/** A connection to one upstream MCP server, and its current tools. */
export class Upstream {
  readonly client: Client;
  tools: Tool[] = [];
  private latestRequestId = 0;

  constructor(
    readonly spec: ServerSpec,
    private readonly onChange: () => void,
  ) {
    const logError = ({ message }: Error): void => writeStderr(`${spec.name}: ${message}`);
    const refreshTools = (): void => void this.refreshTools().catch(logError);
    this.client = new Client(
      { name: 'standing-gateway', version },
      {
        // On stdio, version negotiation would spawn the server twice.
        versionNegotiation: { mode: 'url' in spec && !spec.isSse ? 'auto' : 'legacy' },
        jsonSchemaValidator: createOutputValidator(),
        listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: refreshTools } },
      },
    );
  }

  async open(): Promise<void> {
    try {
      await this.client.connect(createTransport(this.spec));
      await this.refreshTools();
    } catch (cause) {
      throw new Error(`${this.spec.name}: cannot connect. ${(cause as Error).message}`, { cause });
    }
    this.client.onclose = () => {
      writeStderr(`${this.spec.name} has stopped, so its tools are withdrawn.`);
      this.tools = [];
      this.onChange();
    };
  }

  close(): Promise<void> {
    this.client.onclose = undefined;
    return this.client.close();
  }

  private async refreshTools(): Promise<void> {
    if (!this.client.getServerCapabilities()?.tools) return;
    const requestId = ++this.latestRequestId;
    // Without a cursor, the SDK fetches all pages.
    const { tools } = await this.client.listTools(undefined, { cacheMode: 'bypass' });
    if (requestId !== this.latestRequestId) return;
    this.tools = restoreRawNumbers(tools);
    this.onChange();
  }
}

function createTransport(spec: ServerSpec): Transport {
  if ('command' in spec)
    return new StdioClientTransport({ ...spec, maxBufferSize: messageBytesMax });
  const HttpTransport = spec.isSse ? SSEClientTransport : StreamableHTTPClientTransport;
  return new HttpTransport(spec.url, { requestInit: { headers: spec.headers } });
}
