import type { Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import type { Connection } from '#config';
import { connectToSocket } from '#config/socket';

const responseTimeoutMs = 8_000;

/** Status code and body. */
type HttpResponse = [number, string];

interface HttpRequest {
  url: URL;
  method: string;
  headers: Record<string, string | number>;
  body: Buffer;
}

/** Sends a POST if `body` is set, else a GET. Times out after `responseTimeoutMs`. */
export async function sendRequest(
  { url: baseUrl, socketPath, key }: Connection,
  path: string,
  body?: Buffer,
): Promise<HttpResponse> {
  if (key && !/^[!-~]+$/.test(key)) throw new Error('the key is not printable ASCII');
  const url = new URL(baseUrl + path);
  const request: HttpRequest = {
    url,
    method: body ? 'POST' : 'GET',
    headers: {
      host: url.host,
      'content-length': body?.length ?? 0,
      ...(key && { authorization: `Bearer ${key}` }),
    },
    body: body ?? Buffer.alloc(0),
  };
  return socketPath ? sendOverSocket(connectToSocket(socketPath), request) : sendOverHttp(request);
}

/** Loading node:http costs 10% of the hook's run time. An HTTP/1.0 response ends at EOF. */
async function sendOverSocket(
  socket: Socket,
  { url, method, headers, body }: HttpRequest,
): Promise<HttpResponse> {
  const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`${method} ${url.pathname}${url.search} HTTP/1.0\r\n${fields.join('')}\r\n`);
  socket.write(body);
  const reply = await withTimeout(socket, readText(socket));
  const status = /^HTTP\/1\.[01] (\d{3})/.exec(reply)?.[1];
  if (!status) throw new Error('no HTTP reply');
  return [Number(status), reply.slice(reply.indexOf('\r\n\r\n'))];
}

function sendOverHttp({ url, method, headers, body }: HttpRequest): Promise<HttpResponse> {
  const { request } = process.getBuiltinModule(
    url.protocol === 'https:' ? 'node:https' : 'node:http',
  ) as typeof import('node:http');
  const clientRequest = request(url, { method, headers, agent: false }).end(body);
  const responsePromise = new Promise<HttpResponse>((resolve, reject) => {
    clientRequest.on('error', reject).on('response', (response) => {
      readText(response).then((text) => resolve([response.statusCode!, text]), reject);
    });
  });
  return withTimeout(clientRequest, responsePromise);
}

function readText(stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  return new Promise((resolve, reject) => {
    stream.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', reject);
    stream.on('end', () => resolve(Buffer.concat(chunks).toString()));
  });
}

function withTimeout<T>(request: Writable, response: Promise<T>): Promise<T> {
  const { promise, reject } = Promise.withResolvers<never>();
  const timer = setTimeout(() => {
    reject(new Error(`no answer in ${responseTimeoutMs / 1_000} s`));
    request.destroy();
  }, responseTimeoutMs);
  return Promise.race([response, promise]).finally(() => clearTimeout(timer));
}
