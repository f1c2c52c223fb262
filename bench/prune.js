// Times `standing prune` on a long, synthetic Claude Code transcript, against a mock for Jev.
// Usage: node bench/prune.js [tool calls] [the mock's delay in ms]
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { sendRequest, standingBin, startService } from './support/service.js';

const [calls = 2_000, delayMs = 0] = process.argv.slice(2).map(Number);
const execFileAsync = promisify(execFile);

const jev = createServer(async (request, response) => {
  const { model, questions } = await json(request);
  const answers = Object.keys(questions).map((id, index) => [
    id,
    { type: 'score', score: index % 3, confidence: 1, probabilities: { [index % 3]: 1 } },
  ]);
  await sleep(delayMs);
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ model, answers: Object.fromEntries(answers) }));
});
await once(jev.listen(0, '127.0.0.1'), 'listening');
const service = await startService({
  TYPESAFE_API_KEY: 'mock',
  STANDING_JEV_URL: `http://127.0.0.1:${jev.address().port}`,
});

const formatLine = (role, block) =>
  JSON.stringify({ type: role, message: { role, content: [block] } });
const generateSource = (callIndex) =>
  Array.from(
    { length: 10 + ((callIndex * 37) % 200) },
    (_, index) => `const item${index} = load("${callIndex}", options);`,
  );
const buildExchange = (_, callIndex) => [
  formatLine('assistant', {
    type: 'tool_use',
    id: `t${callIndex}`,
    name: 'Read',
    input: { file: `${callIndex}.ts` },
  }),
  formatLine('user', {
    type: 'tool_result',
    tool_use_id: `t${callIndex}`,
    content: generateSource(callIndex).join('\n'),
  }),
];
const file = join(service.home, 'session.jsonl');
writeFileSync(file, Array.from({ length: calls }, buildExchange).flat().join('\n'));

// Pruning shares the event loop with decisions, so this measures how long it delays them.
async function measureLongestWaitMs(isDone) {
  let longest = 0;
  while (!isDone()) {
    const start = performance.now();
    await sendRequest(service, '/v1/health');
    longest = Math.max(longest, performance.now() - start);
    await sleep(20);
  }
  return Math.round(longest);
}

async function readServiceCpuSeconds() {
  const { stdout } = await execFileAsync('ps', ['-o', 'times=', '-p', String(service.pid)]);
  return Number(stdout);
}

try {
  for (const cache of ['cold', 'warm']) {
    let seconds;
    const cpuBefore = await readServiceCpuSeconds();
    const start = performance.now();
    const [{ stdout }, longest_health_wait_ms] = await Promise.all([
      execFileAsync(
        process.execPath,
        [standingBin, 'prune', file, '--goal', 'Fix the loader', '--json'],
        {
          env: { STANDING_HOME: service.home, STANDING_KEY: service.key },
          maxBuffer: Infinity,
        },
      ).finally(() => (seconds = Math.round(performance.now() - start) / 1000)),
      measureLongestWaitMs(() => seconds !== undefined),
    ]);
    const { requests, pruned_turns } = JSON.parse(stdout);
    const size = { turns: pruned_turns.length, bytes: statSync(file).size, requests };
    const service_cpu_seconds = (await readServiceCpuSeconds()) - cpuBefore;
    console.log({ cache, ...size, seconds, service_cpu_seconds, longest_health_wait_ms });
  }
} finally {
  await service.stop();
  jev.close();
}
