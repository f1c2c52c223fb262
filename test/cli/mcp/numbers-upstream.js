// An MCP server that uses no SDK, so that its messages hold numbers that a double would change.
// Serves stdio, or with `json` or `events`, serves HTTP in that response format and prints its URL.
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { text as readText } from 'node:stream/consumers';

const id = JSON.rawJSON('9223372036854775807');
const schema = { type: 'object', properties: { id: { type: 'integer', maximum: id } } };

function handleMessage(text) {
  const message = JSON.parse(text);
  if (message.id === undefined) return undefined;
  const result = {
    initialize: {
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'numbers', version: '1' },
    },
    'tools/list': { tools: [{ name: 'echo', inputSchema: schema, outputSchema: schema }] },
    'tools/call': {
      content: [
        { type: 'text', text, annotations: { priority: JSON.rawJSON('0.10000000000000001') } },
      ],
      structuredContent: { id },
    },
  }[message.method];
  const error = result ? undefined : { code: -32601, message: 'Method not found' };
  return JSON.stringify({ jsonrpc: '2.0', id: message.id, result, error });
}

const format = process.argv[2];
if (format) {
  const http = createServer(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end();
    const reply = handleMessage(await readText(request));
    if (!reply) return response.writeHead(202).end();
    const isJson = format === 'json';
    response
      .writeHead(200, { 'content-type': isJson ? 'application/json' : 'text/event-stream' })
      .end(isJson ? reply : `data: ${reply}\n\n`);
  }).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    const reply = handleMessage(line);
    if (reply) console.log(reply);
  }
}
