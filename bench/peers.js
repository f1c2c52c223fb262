// Standing as shipped beside Cerbos and OPA, in turns, on the real sessions' calls.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { computeQuantile } from './support/data.js';
import { measureAtRate, measureThroughput, loadRealCalls } from './support/load.js';
import { startCerbos, startOpa } from './support/peers.js';
import { readDatabaseUrl, sendRequest, startService } from './support/service.js';

const [rounds, seconds, warmUpSeconds] = [5, 4, 10];

const calls = loadRealCalls(1_000);
const directory = mkdtempSync(join(tmpdir(), 'standing-bench-'));
const service = await startService();
const database = new pg.Client(readDatabaseUrl(service));
const servers = {};

async function measureCommitMs() {
  await database.query('CREATE TABLE bare (n integer)');
  const times = [];
  for (let index = 0; index < 2_000; index += 1) {
    const startMs = performance.now();
    await database.query({ name: 'bare', text: 'INSERT INTO bare VALUES ($1)', values: [index] });
    times.push(performance.now() - startMs);
  }
  return computeQuantile(times, 0.5);
}

/** Verifies that `server` allows one command and blocks another. */
async function checkRule(name, server) {
  for (const [command, expected] of [
    ['ls', true],
    ['rm -rf src', false],
  ]) {
    const { body } = await sendRequest(
      server,
      server.path,
      server.bodyOf({ ...calls[0], tool: 'Bash', input: { command } }),
    );
    if (server.allows(body) !== expected)
      throw new Error(`${name} returned the wrong verdict for "${command}"`);
  }
}

/** Returns the results of each case; every round measures every case once. */
async function measureInterleaved(cases, measure) {
  const results = Object.fromEntries(Object.keys(cases).map((name) => [name, []]));
  for (let round = 0; round < rounds; round += 1) {
    for (const [name, server] of Object.entries(cases))
      results[name].push(await measure(server, calls.map(server.bodyOf)));
  }
  return results;
}

const computeMedian = (values) => computeQuantile(values, 0.5);
const roundToHundredths = (value) => Number(value.toFixed(2));

try {
  await database.connect();
  const { body: createdKey } = await sendRequest(service, '/v1/keys', { role: 'gateway' });
  const standing = {
    url: service.url,
    key: createdKey.key,
    path: '/v1/decide',
    bodyOf: (call) => call,
    allows: ({ decision }) => decision === 'allow',
  };
  servers.Cerbos = await startCerbos(directory);
  servers.OPA = await startOpa(directory);
  const baselineServers = { Standing: standing, ...servers };
  for (const [name, server] of Object.entries(baselineServers)) {
    await checkRule(name, server);
    await measureThroughput(server, calls.map(server.bodyOf), {
      connections: 64,
      seconds: warmUpSeconds,
    });
  }
  const variants = {
    'Standing, with call ids': { ...standing, bodyOf: (call) => ({ call_id: '', ...call }) },
    'Standing, one agent': { ...standing, bodyOf: (call) => ({ ...call, agent_id: 'only' }) },
  };
  const rates = await measureInterleaved(
    { ...baselineServers, ...variants },
    async (server, bodies) =>
      (await measureThroughput(server, bodies, { connections: 64, seconds })).perSecond,
  );
  const perSecond = Math.round(computeMedian(rates.Cerbos) / 2);
  const p99s = await measureInterleaved(
    baselineServers,
    async (server, bodies) => (await measureAtRate(server, bodies, { perSecond, seconds })).p99Ms,
  );
  const medians = await measureInterleaved(
    baselineServers,
    async (server, bodies) =>
      (await measureThroughput(server, bodies, { connections: 1, seconds: 2 })).medianMs,
  );
  const buildRow = (name) => ({
    'a second': Math.round(computeMedian(rates[name])),
    rounds: [0, 1].map((share) => Math.round(computeQuantile(rates[name], share))).join(' to '),
    'x Cerbos': roundToHundredths(computeMedian(rates[name]) / computeMedian(rates.Cerbos)),
    'x OPA': roundToHundredths(computeMedian(rates[name]) / computeMedian(rates.OPA)),
    ...(name in baselineServers && {
      [`p99 ms at ${perSecond}/s`]: roundToHundredths(computeMedian(p99s[name])),
      'median ms, one caller': roundToHundredths(computeMedian(medians[name])),
    }),
  });
  console.table(Object.fromEntries(Object.keys(rates).map((name) => [name, buildRow(name)])));
  console.log(`One bare commit: ${(await measureCommitMs()).toFixed(2)} ms`);
  const { rows } = await database.query(
    `SELECT pg_total_relation_size('ledger') / count(*) AS bytes FROM ledger`,
  );
  console.log(`Stored for each decision, with its text and indexes: ${rows[0].bytes} bytes`);
} finally {
  await database.end();
  await Promise.all([service, ...Object.values(servers)].map(({ stop }) => stop()));
  rmSync(directory, { recursive: true });
}
