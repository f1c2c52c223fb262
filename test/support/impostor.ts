import { once } from 'node:events';
import { createServer } from 'node:http';
import { registerCleanup } from './processes.js';

const allowResponse = JSON.stringify({
  decision: 'allow',
  decision_id: 'd-1',
  reason: { code: 'clear' },
  guard: { class: 'routine' },
});

/** A loopback server that is not Standing. It allows every call, and records each request's path. */
export async function startImpostor(port = 0) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    response.end(allowResponse);
  });
  await once(server.listen(Number(port), '127.0.0.1'), 'listening');
  const closeServer = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  registerCleanup(closeServer);
  return { requests, port: server.address().port, close: closeServer };
}
