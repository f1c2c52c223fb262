// With Node 26's own `fetch`, a decision with Jev enabled takes about 1.9 times the CPU.
import { Agent as HttpAgent, type IncomingMessage, request as http } from 'node:http';
import { Agent as HttpsAgent, globalAgent, request as https } from 'node:https';

// The global agents keep only 256 idle sockets, so larger bursts would reconnect each time.
const agentOptions = {
  keepAlive: true,
  maxFreeSockets: 4_096,
  timeout: 5_000,
  // NODE_USE_ENV_PROXY applies only to the global agents.
  proxyEnv: globalAgent.options.proxyEnv,
};
const [httpAgent, httpsAgent] = [new HttpAgent(agentOptions), new HttpsAgent(agentOptions)];

const bytesMax = 32 * 1024 * 1024;
const decoder = new TextDecoder();

/** Only the members that the pinned SDK reads. A real `Response` costs more than the request. */
function createResponse(message: IncomingMessage, chunks: Buffer[]): Response {
  const { statusCode: status = 0, headers } = message;
  const text = decoder.decode(Buffer.concat(chunks));
  const ok = status >= 200 && status < 300;
  const response = {
    ok,
    status,
    headers: ok
      ? { get: (name: string) => headers[name] ?? null }
      : new Headers(headers as Record<string, string>),
    text: () => Promise.resolve(text),
    clone: () => ({ body: null }),
  };
  return response as unknown as Response;
}

/** A `fetch` subset for the SDK: text bodies only, no web streams, no redirects. */
export const fetchWithHttpAgent = (url: string, init: RequestInit = {}): Promise<Response> =>
  new Promise((resolve, reject) => {
    const { method, signal, body } = init;
    signal?.throwIfAborted();
    const headers = init.headers as Record<string, string>;
    const [agent, send] = url.startsWith('https:') ? [httpsAgent, https] : [httpAgent, http];
    const request = send(url, { method, headers, agent }, (response) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      response.on('error', reject).on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        bytes += chunk.length;
        if (bytes > bytesMax) response.destroy(new Error(`Response exceeds ${bytesMax} bytes.`));
      });
      response.on('end', () => resolve(createResponse(response, chunks)));
    });
    signal?.addEventListener('abort', () => request.destroy(new Error('Request aborted.')));
    request.on('error', reject).end(body);
  });
