// What the proxy adds to a call, beside one bare commit to the same database. Jev is a loopback stub.
import { once } from 'node:events';
import { createServer } from 'node:http';
import pg from 'pg';
import { readDatabaseUrl, sendRequest, startService } from './support/service.js';

const warmUps = 1_000;
const rounds = 1_000;
const allowanceMs = 2;

const answer = JSON.stringify({
  model: 'stub',
  answers: { risky: { type: 'noul', noul: 0.1 } },
  usage: { input_tokens: 420, output_tokens: 20 },
});
const stub = createServer((request, response) =>
  request.resume().on('end', () => response.end(answer)),
);
await once(stub.listen(0, '127.0.0.1'), 'listening');
const upstream = { url: `http://127.0.0.1:${stub.address().port}`, key: 'stub' };
const service = await startService({
  TYPESAFE_API_KEY: upstream.key,
  STANDING_JEV_URL: upstream.url,
  STANDING_PROXY_CALLS_PER_MINUTE: '1000000',
});
const database = new pg.Client(readDatabaseUrl(service));

async function sendQuestion(target, index, cached) {
  const { status, body } = await sendRequest(target, '/v1/systemone', {
    state: { task: 'Fix the login test', call: `rm build/${index}.txt` },
    questions: { risky: { type: 'noul', instructions: 'Would `call` destroy data?' } },
  });
  if (status !== 200 || body.cached !== cached) throw new Error(JSON.stringify(body));
}

const steps = {
  commit: (index) => database.query('INSERT INTO bare VALUES ($1)', [index]),
  hit: () => sendQuestion(service, 'same', true),
  upstream: (index) => sendQuestion(upstream, index, undefined),
  miss: (index) => sendQuestion(service, index, false),
};

try {
  await database.connect();
  await database.query('CREATE TABLE bare (n integer)');
  await sendQuestion(service, 'same', false);
  const times = { commit: [], hit: [], upstream: [], miss: [] };
  // Interleaved, so that CPU load affects all four equally.
  for (let index = -warmUps; index < rounds; index++) {
    for (const [name, step] of Object.entries(steps)) {
      const startedAt = performance.now();
      await step(index);
      if (index >= 0) times[name].push(performance.now() - startedAt);
    }
  }
  const getQuantile = (name, share) =>
    times[name].sort((a, b) => a - b)[Math.ceil(rounds * share) - 1];
  for (const name of Object.keys(times)) {
    console.log(
      `${name}: p50 ${getQuantile(name, 0.5).toFixed(2)} ms, p95 ${getQuantile(name, 0.95).toFixed(2)} ms`,
    );
  }
  const targetMs = allowanceMs + getQuantile('commit', 0.95);
  const results = {
    'A hit takes': getQuantile('hit', 0.95),
    'A miss adds': getQuantile('miss', 0.95) - getQuantile('upstream', 0.95),
  };
  for (const [name, ms] of Object.entries(results)) {
    const verdict = ms < targetMs ? 'within' : 'OVER';
    console.log(
      `${name} ${ms.toFixed(2)} ms at p95: ${verdict} the target of ${targetMs.toFixed(2)} ms`,
    );
    if (ms >= targetMs) process.exitCode = 1;
  }
} finally {
  await database.end();
  await service.stop();
  stub.close();
}
