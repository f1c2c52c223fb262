// Compares late and early calls of one session, whose context grows with each call.
// Usage: node bench/context.js [--calls 5000]
import { parseArgs } from 'node:util';
import { computeQuantile } from './support/data.js';
import { sendChecked, startService } from './support/service.js';

const { values } = parseArgs({ options: { calls: { type: 'string', default: '5000' } } });
const sampleCount = 200;
const cwd = '/home/dev/shop';

/** Each kind of call reads or changes a different part of the context. */
const callKinds = {
  'write a new script': (index) => ['Write', { file_path: `tools/${index}.sh`, content: 'ls src' }],
  'run that script': (index) => ['Bash', { command: `sh tools/${index}.sh` }],
  'fetch a new host': (index) => ['WebFetch', { url: `https://docs-${index}.example.com/` }],
  'run the tests': () => ['Bash', { command: 'npm test' }],
  'read a file': (index) => ['Read', { file_path: `src/${index}.ts` }],
};
const kindCount = Object.keys(callKinds).length;

async function startSession(service, agent_id) {
  const origin = { agent_id, session_id: 's1', scope: 'repo:shop' };
  await sendChecked(service, '/v1/instructions', { ...origin, task: "Fix the cart. Don't push." });
  return origin;
}

/** Sends one call of each kind with its outcome, and returns the decisions' latencies. */
async function runRound(service, origin, index) {
  const latenciesMs = [];
  for (const buildCall of Object.values(callKinds)) {
    const [tool, input] = buildCall(index);
    const startMs = performance.now();
    const body = { ...origin, tool, input, cwd, attended: true };
    const { decision, decision_id } = await sendChecked(service, '/v1/decide', body);
    latenciesMs.push(performance.now() - startMs);
    if (decision !== 'allow') throw new Error(`${tool} ${JSON.stringify(input)}: ${decision}`);
    const result = `See https://link-${index}.example.org/`;
    await sendChecked(service, '/v1/outcomes', { decision_id, outcome: 'executed', result });
  }
  return latenciesMs;
}

const service = await startService({ STANDING_CHECKPOINT_SECONDS: '86400' });
try {
  const longSession = await startSession(service, 'long');
  const roundCount = Math.ceil(Number(values.calls) / kindCount);
  for (let index = 0; index < roundCount; index += 1) await runRound(service, longSession, index);
  const [early, late] = [[], []];
  for (let index = roundCount; index < roundCount + sampleCount; index += 1) {
    const shortSession = await startSession(service, `short-${index}`);
    await runRound(service, shortSession, 0);
    early.push(await runRound(service, shortSession, index));
    late.push(await runRound(service, longSession, index));
  }
  const getMedian = (rounds, kindIndex) =>
    computeQuantile(
      rounds.map((round) => round[kindIndex]),
      0.5,
    );
  const rows = Object.keys(callKinds).map((name, kindIndex) => {
    const [earlyMs, lateMs] = [getMedian(early, kindIndex), getMedian(late, kindIndex)];
    const columns = {
      [`ms after ${kindCount} calls`]: earlyMs,
      [`ms after ${values.calls}`]: lateMs,
      ratio: lateMs / earlyMs,
    };
    return [
      name,
      Object.fromEntries(
        Object.entries(columns).map(([key, value]) => [key, Number(value.toFixed(2))]),
      ),
    ];
  });
  console.table(Object.fromEntries(rows));
} finally {
  await service.stop();
}
