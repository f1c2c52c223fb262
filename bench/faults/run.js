// Three replicas under load and faults, and then the checker. See docs/faults.md.
import { randomUUID } from 'node:crypto';
import { createWriteStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { createRandom } from '../support/random.js';
import { parseIntegerOptions } from '../support/options.js';
import { disableVersionCheck, copyBuild } from './build-copy.js';
import { Caller } from './caller.js';
import { checkRun } from './checker/check.js';
import { Database } from './database.js';
import { faults, scheduleFaults } from './faults.js';
import { MockJev } from './jev.js';
import { Redis } from './redis.js';
import { Replica } from './replica.js';
import { waitUntil } from './helpers.js';
import { Workload } from './workload.js';

const options = parseIntegerOptions(
  { seed: 1, faults: 100, decisions: 100_000, clients: 256 },
  { 'break-version-check': { type: 'boolean' } },
);
const freshDecisionsMin = 50;
const directory = mkdtempSync(join(tmpdir(), 'standing-faults-'));
const history = [];
const replicas = [];
const harness = {
  history,
  random: createRandom(options.seed),
  database: new Database(directory),
  redis: new Redis(),
  jev: new MockJev(history),
  caller: new Caller(replicas, randomUUID(), history),
  workload: new Workload(),
};
const { database, redis, jev, caller, workload } = harness;
const waitForReplicas = () => waitUntil('three replicas', () => caller.listLive().length === 3);

async function startCluster() {
  const project = join(directory, 'build');
  copyBuild(fileURLToPath(new URL('../..', import.meta.url)), project);
  if (options['break-version-check']) disableVersionCheck(project);
  await Promise.all([database.start(), redis.start(), jev.start()]);
  const env = {
    STANDING_DATABASE_URL: database.getUrl(database.clientProxy.port),
    STANDING_REDIS_URL: `redis://127.0.0.1:${redis.port}`,
    STANDING_ADMIN_KEY: caller.key,
    STANDING_SIGNING_KEY: (randomUUID() + randomUUID()).replaceAll('-', ''),
    STANDING_POLICY: fileURLToPath(new URL('policy.yaml', import.meta.url)),
    STANDING_CHECKPOINT_SECONDS: '15',
    STANDING_LOG_LEVEL: 'warn',
    STANDING_JEV_URL: jev.url,
    STANDING_JEV_DEADLINE_MS: '1000',
    TYPESAFE_API_KEY: 'mock',
  };
  for (const name of ['replica-1', 'replica-2', 'replica-3']) {
    replicas.push(new Replica({ name, project, directory, env, history }));
    void replicas.at(-1).keepRunning();
  }
  await waitForReplicas();
}

/** New decisions are required between faults, so the service must recover from each. */
async function injectFaults() {
  const decisionsPerFault = Math.ceil(options.decisions / (options.faults + 1));
  let planned = 0;
  const waitForDecisions = () => {
    const targetCount = Math.max(
      (planned += decisionsPerFault),
      caller.decisions.size + freshDecisionsMin,
    );
    return waitUntil(
      `${targetCount} decisions`,
      () => caller.decisions.size >= targetCount,
      180_000 + decisionsPerFault * 10,
    );
  };
  workload.start(caller, options.seed, options.clients);
  for (const [index, name] of scheduleFaults(harness.random, options.faults).entries()) {
    await waitForDecisions();
    const startMs = performance.now();
    console.error(
      `${Math.round(startMs / 1_000)} s, ${caller.decisions.size} decisions, fault ${index + 1}: ${name}`,
    );
    await faults[name](harness);
    history.push({ kind: 'fault', name, startMs, endMs: performance.now() });
  }
  await waitForDecisions();
  await workload.stop();
}

async function waitForRepairsAndVerify() {
  await waitForReplicas();
  const pending = `SELECT FROM agents WHERE json_array_length(facts->'pendingRepairs') > 0`;
  // The checker reports any repair still missing after this. A broken build may never apply it.
  const waitMs = options['break-version-check'] ? 1_000 : 60_000;
  await waitUntil(
    'repairs',
    async () => (await database.query(pending)).length === 0,
    waitMs,
  ).catch(() => {});
  await Promise.all(replicas.map((replica) => caller.send(replica, 'verify', '/v1/audit/verify')));
  await Promise.all(replicas.map((replica) => replica.stop()));
}

async function stopCluster() {
  await Promise.all(replicas.map((replica) => replica.stop()));
  caller.close();
  jev.stop();
  await Promise.all([database.stop(), redis.stop()]);
}

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => void stopCluster().then(() => process.exit(130)));
}

let hasPassed = false;
try {
  await startCluster();
  await injectFaults();
  await waitForRepairsAndVerify();
  const expected = {
    decisions: options.decisions,
    faults: scheduleFaults(createRandom(options.seed), options.faults),
  };
  const report = await checkRun(history, database.getUrl(database.primary.port), expected);
  console.log(
    JSON.stringify({ ...options, seconds: Math.round(process.uptime()), ...report }, null, 2),
  );
  hasPassed = Object.keys(report.violations).length === 0;
} catch (error) {
  console.error(error);
}
await stopCluster();
if (hasPassed) rmSync(directory, { recursive: true });
else {
  const lines = Readable.from(history).map((entry) => `${JSON.stringify(entry)}\n`);
  await pipeline(lines, createWriteStream(join(directory, 'history.jsonl')));
  console.error(`The history and the logs are in ${directory}`);
}
process.exit(hasPassed ? 0 : 1);
