import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { registerCleanup } from '../../support/processes.js';

/** Starts a loopback server that records the JSON request bodies. */
export async function startHttpServer(handleRequest) {
  const bodies = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || 'null');
    await handleRequest({ request, response, body, count: bodies.push(body) });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  registerCleanup(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, bodies };
}
