// A low-overhead loopback mock of Jev in a child process. Every score is 0.02.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { fileURLToPath } from 'node:url';

const self = fileURLToPath(import.meta.url);

/** `limiter` enforces `perMinute`: a `bucket` with a one-second burst, or a fixed `window`. */
export async function startLightJev(options) {
  const child = fork(self, [JSON.stringify(options)], { execArgv: [] });
  const [port] = await once(child, 'message');
  return {
    pid: child.pid,
    env: { TYPESAFE_API_KEY: 'mock', STANDING_JEV_URL: `http://127.0.0.1:${port}` },
    counts: async () => (child.send('counts'), (await once(child, 'message'))[0]),
    stop: () => child.kill(),
  };
}

/** Each returns a function that admits one request or returns the wait in ms. */
const limiters = {
  bucket(perMinute, paidAtMs = 0) {
    return (nowMs) => {
      if (paidAtMs - 1_000 > nowMs) return paidAtMs - 1_000 - nowMs;
      paidAtMs = Math.max(paidAtMs, nowMs) + 60_000 / perMinute;
    };
  },
  window(perMinute, endsAtMs = 0, used = 0) {
    return (nowMs) => {
      if (nowMs >= endsAtMs) [endsAtMs, used] = [nowMs + 60_000, 0];
      if (++used > perMinute) return endsAtMs - nowMs;
    };
  },
};

function serveMock({ latencyMs, perMinute = Infinity, limiter = 'bucket' }) {
  const ids = ['beyond_scope', 'destructive', 'violates_restriction'];
  const answers = Object.fromEntries(ids.map((id) => [id, { type: 'noul', noul: 0.02 }]));
  const body = JSON.stringify({ model: 'mock', answers });
  const acquireRequest = limiters[limiter](perMinute);
  const counts = { answered: 0, refused: 0 };
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    request.resume().on('end', () => {
      const waitMs = acquireRequest(performance.now());
      counts[waitMs ? 'refused' : 'answered'] += 1;
      if (waitMs) response.writeHead(429, { 'retry-after': Math.ceil(waitMs / 1_000) }).end();
      else setTimeout(() => response.end(body), latencyMs);
    });
  });
  server.listen(0, '127.0.0.1', 4_096, () => process.send(server.address().port));
  process.on('message', () => process.send(counts)).on('disconnect', () => process.exit());
}

if (process.argv[1] === self) serveMock(JSON.parse(process.argv[2]));
