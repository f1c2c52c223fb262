import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { MockJev } from '../faults/jev.js';
import { sendRequest, startService } from '../support/service.js';
import { exampleCall, ExampleGenerator } from './examples.js';
import { mutateValue, mutateBytes } from './mutate.js';

const concurrency = 4;
const roundsPerFixedRequest = 10;
const encodeParameter = (value) =>
  encodeURIComponent(
    String(typeof value === 'object' ? JSON.stringify(value) : value).toWellFormed(),
  );

function generateRequest({ method, route, parameters = [], requestBody }, examples, random) {
  const schema = requestBody?.content['application/json'].schema;
  const selectedParameters = parameters.filter(
    (entry) => entry.in === 'path' || (entry.in === 'query' && random.chance(0.4)),
  );
  const parts = Object.fromEntries(
    selectedParameters.map(({ name, schema }) => [name, examples.generateValue(schema, name)]),
  );
  // A route that documents no body, such as a hook's, gets a client's payload.
  const payload = {
    hook_event_name: 'PreToolUse',
    session_id: 's1',
    tool_name: 'Bash',
    tool_input: exampleCall.input,
    cwd: exampleCall.cwd,
  };
  if (method === 'post') parts.body = schema ? examples.generateValue(schema) : payload;
  const mutable = Object.keys(parts).filter((name) => name !== 'wait_seconds');
  for (let count = mutable.length && random.nextInt(3); count > 0; count -= 1) {
    const name = random.pick(mutable);
    parts[name] = mutateValue(random, parts[name]);
  }
  const query = selectedParameters
    .filter((entry) => entry.in === 'query')
    .map(({ name }) => `${name}=${encodeParameter(parts[name])}`);
  const path = route.replace(/\{(\w+)\}/g, (_, name) => encodeParameter(parts[name]));
  return { method, route, path: `${path}?${query.join('&')}`, body: JSON.stringify(parts.body) };
}

function generateRawRequest(random) {
  const encoding = random.pick(['identity', 'identity', 'identity', 'gzip', 'zstd']);
  const plain = Buffer.from(JSON.stringify(exampleCall));
  const body = mutateBytes(random, encoding === 'gzip' ? gzipSync(plain) : plain);
  return {
    method: 'post',
    route: 'raw bytes',
    path: '/v1/decide',
    body,
    headers: { 'content-encoding': encoding },
  };
}

async function sendRawRequest({ url, key }, { method, path, body, headers }, timeoutMs) {
  const sent = request(url, {
    method,
    path,
    headers: { authorization: `Bearer ${key}`, ...headers },
    signal: AbortSignal.timeout(timeoutMs),
    // After a 431 the server closes the connection, which would fail the next request on it.
    agent: false,
  }).on('error', () => {});
  const [response] = await once(sent.end(body), 'response');
  return { status: response.statusCode, reply: await text(response) };
}

/** Routes without input have nothing to mutate, and some read the whole ledger. */
const hasInput = ({ parameters = [], requestBody }) => parameters.length > 0 || requestBody;

/** Each round is one request to each route of the OpenAPI document, and ten of raw bytes. */
async function runFuzzRounds(service, random, { rounds, seconds }) {
  const { paths } = (await sendRequest(service, '/docs/openapi.json')).body;
  const operations = Object.entries(paths).flatMap(([route, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ route, method, ...operation })),
  );
  const examples = new ExampleGenerator(random);
  examples.ids.push((await sendRequest(service, '/v1/decide', exampleCall)).body.decision_id);
  const [statuses, failures, accepted] = [{}, [], new Set()];
  let slowest = { ms: 0 };
  const tryRequest = async (message) => {
    const { method, route, path, body } = message;
    const description = `${method} ${path} ${body ?? ''}`.slice(0, 600);
    const startMs = performance.now();
    const { status, reply } = await sendRawRequest(service, message, seconds * 1_000).catch(
      (error) => ({
        status: error.code,
      }),
    );
    const ms = Math.round(performance.now() - startMs);
    if (ms > slowest.ms) slowest = { ms, request: description };
    statuses[status] = (statuses[status] ?? 0) + 1;
    if (status < 300) accepted.add(`${method} ${route}`);
    if (status < 300 && method === 'post')
      examples.ids.push(...(/"(?:decision_)?id":"([\da-f-]{36})"/.exec(reply)?.slice(1) ?? []));
    // The database is healthy, so a 503 that names it means that an input broke a statement.
    if (
      typeof status !== 'number' ||
      status === 500 ||
      (status === 503 && /database/.test(reply))
    ) {
      failures.push({ status, request: description });
    }
  };
  for (let round = 0; round < rounds; round += 1) {
    const messages = [
      ...operations
        .filter((entry) => hasInput(entry) || round % roundsPerFixedRequest === 0)
        .map((operation) => generateRequest(operation, examples, random)),
      ...Array.from({ length: 10 }, () => generateRawRequest(random)),
    ].values();
    await Promise.all(
      Array.from({ length: concurrency }, async () => {
        for (const message of messages) await tryRequest(message);
      }),
    );
  }
  accepted.delete('post raw bytes');
  return {
    routes: operations.length,
    routesThatAccepted: accepted.size,
    statuses,
    slowest,
    failures,
  };
}

export async function fuzzRequests(random, options) {
  const jev = new MockJev([]);
  await jev.start();
  const service = await startService({
    NODE_OPTIONS: `--max-old-space-size=${options.megabytes}`,
    STANDING_JEV_URL: jev.url,
    TYPESAFE_API_KEY: 'mock',
    STANDING_LOG_LEVEL: 'error',
  });
  try {
    return await runFuzzRounds(service, random, options);
  } finally {
    await service.stop();
    jev.stop();
  }
}
