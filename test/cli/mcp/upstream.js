// An MCP server that lists one tool per page. Serves stdio, or with `http`, prints its URL.
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { createMcpHandler, Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

let cancelled = 0;
const tools = {
  echo: (input) => input,
  env: () => process.env,
  cancelled: () => cancelled,
  exit: () => process.exit(),
  async add({ name }, _, server) {
    tools[name] = () => 'added';
    await server.sendToolListChanged();
    return name;
  },
  async wait(_, { signal, notify, _meta: { progressToken } }) {
    const aborted = new Promise((resolve) => (signal.onabort = () => resolve(++cancelled)));
    await notify({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
    return aborted;
  },
};

function makeServer() {
  const capabilities = { tools: { listChanged: true } };
  const server = new Server({ name: 'upstream', version: '1' }, { capabilities });
  server.setRequestHandler('tools/list', ({ params }) => {
    const names = Object.keys(tools);
    const index = Number(params?.cursor ?? 0);
    return {
      tools: [{ name: names[index], inputSchema: { type: 'object' } }],
      ...(index + 1 < names.length && { nextCursor: String(index + 1) }),
    };
  });
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const value = await tools[params.name](params.arguments, mcpReq, server);
    return { content: [{ type: 'text', text: JSON.stringify(value) }] };
  });
  return server;
}

if (process.argv[2] === 'http') {
  const handler = createMcpHandler(makeServer);
  const http = createServer(async (request, response) => {
    const { method, headers } = request;
    if (headers.authorization !== 'Bearer upstream-token') return response.writeHead(403).end();
    const body = method === 'POST' ? await buffer(request) : undefined;
    const url = `http://${headers.host}${request.url}`;
    const reply = await handler.fetch(new Request(url, { method, headers, body }));
    Readable.from(reply.body ?? []).pipe(
      response.writeHead(reply.status, [...reply.headers].flat()),
    );
  }).listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${http.address().port}/mcp`));
} else {
  serveStdio(makeServer);
}
