// Agents on two replicas share one Jev key, against a mock that keeps to Jev's reported limit.
// Usage: node bench/fleet.js DATA_DIRECTORY [--agents 100,300] [--calls-per-minute 10] [--seconds 60]
//   [--limiter bucket|window] [--unstated] [--noisy CALLS_A_SECOND]
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { Guard } from '#guard';
import { computeQuantile } from './support/data.js';
import { startLightJev } from './support/light-jev.js';
import { loadRealCalls } from './support/load.js';
import { readDatabaseUrl, sendRequest, startService } from './support/service.js';

const { values: options } = parseArgs({
  allowPositionals: true,
  options: {
    agents: { type: 'string', default: '300' },
    // Calls a minute for each agent.
    'calls-per-minute': { type: 'string', default: '10' },
    seconds: { type: 'string', default: '60' },
    limiter: { type: 'string', default: 'bucket' },
    // The replicas must infer the limit from 429 responses.
    unstated: { type: 'boolean', default: false },
    noisy: { type: 'string', default: '0' },
  },
});
const [callsPerMinute, seconds, noisy] = [
  options['calls-per-minute'],
  options.seconds,
  options.noisy,
].map(Number);
const perMinute = 1_200;
const guard = new Guard();
const getCallClass = ({ tool, input, cwd }) => guard.call(tool, input, { cwd }).class;

/** Open-loop load: calls are evenly spaced, regardless of response latency. */
async function generateLoad(replicas, perSecond, buildCall) {
  const startMs = performance.now();
  const replies = [];
  for (let index = 0; index < perSecond * seconds; index += 1) {
    const dueMs = startMs + (index * 1_000) / perSecond;
    if (dueMs > performance.now()) await sleep(dueMs - performance.now());
    const call = buildCall(index);
    replies.push(
      sendRequest(replicas[index % replicas.length], '/v1/decide', call).then(
        ({ status, body }) => ({
          call,
          outcome: status === 200 ? body.reason.code : 'error',
          ms: performance.now() - dueMs,
        }),
      ),
    );
  }
  return Promise.all(replies);
}

function buildRow(name, replies) {
  const countOutcome = (expected) => replies.filter(({ outcome }) => outcome === expected).length;
  return {
    class: name,
    calls: replies.length,
    'asks for want of Jev': countOutcome('judge_unavailable'),
    errors: countOutcome('error'),
    'median ms': Math.round(
      computeQuantile(
        replies.map(({ ms }) => ms),
        0.5,
      ),
    ),
  };
}

async function runBenchmark(agents) {
  const jev = await startLightJev({ latencyMs: 300, perMinute, limiter: options.limiter });
  const env = {
    ...jev.env,
    ...(!options.unstated && { STANDING_JEV_REQUESTS_PER_MINUTE: `${perMinute}` }),
  };
  const replicas = [await startService(env)];
  try {
    replicas.push(
      await startService({ ...env, STANDING_DATABASE_URL: readDatabaseUrl(replicas[0]) }),
    );
    const calls = loadRealCalls(agents);
    const [replies, noisyReplies] = await Promise.all([
      generateLoad(
        replicas,
        (agents * callsPerMinute) / 60,
        (index) => calls[index % calls.length],
      ),
      generateLoad(replicas, noisy, (index) => ({
        agent_id: 'noisy',
        session_id: 's',
        tool: 'deploy',
        input: { n: index },
      })),
    ]);
    const { answered, refused } = await jev.counts();
    console.log(
      `${agents} agents at ${callsPerMinute} calls a minute: Jev answered ${answered} and sent ${refused} 429s`,
    );
    const rows = ['catastrophic', 'dangerous', 'unknown', 'routine', 'read_only'].map((name) =>
      buildRow(
        name,
        replies.filter(({ call }) => getCallClass(call) === name),
      ),
    );
    console.table(
      [...rows, buildRow('the noisy agent', noisyReplies)].filter((row) => row.calls > 0),
    );
  } finally {
    for (const replica of replicas.reverse()) await replica.stop();
    jev.stop();
  }
}

for (const agents of options.agents.split(',')) await runBenchmark(Number(agents));
const all = loadRealCalls(1);
const share = all.filter((call) => getCallClass(call) !== 'read_only').length / all.length;
console.log(
  `${(share * 100).toFixed(1)}% of ${all.length} calls need Jev, so one key carries ${Math.floor(perMinute / share / callsPerMinute)} agents at ${callsPerMinute} calls a minute.`,
);
