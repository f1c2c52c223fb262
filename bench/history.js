// Compares an agent with a long history in a large ledger with a new agent in an empty ledger.
// Usage: node bench/history.js [--past 100000] [--events 5000000] [--seconds 2] [--rounds 3]
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import { computeQuantile } from './support/data.js';
import { fillLedger, extendLedger } from './support/ledger.js';
import { measureThroughput } from './support/load.js';
import { readDatabaseUrl, sendRequest, startService } from './support/service.js';

const defaults = { past: 100_000, events: 5_000_000, seconds: 2, rounds: 3 };
const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: 'string' }]));
const { past, events, seconds, rounds } = Object.fromEntries(
  Object.entries({ ...defaults, ...parseArgs({ options }).values }).map(([name, value]) => [
    name,
    Number(value),
  ]),
);

let judged = 0;
const jev = createServer(async (request, response) => {
  const { model, questions } = await json(request);
  const answers = Object.keys(questions).map((id) => [id, { type: 'noul', noul: 0.02 }]);
  judged += 1;
  response.setHeader('content-type', 'application/json');
  response.end(JSON.stringify({ model, answers: Object.fromEntries(answers) }));
});
await once(jev.listen(0, '127.0.0.1'), 'listening');
const settings = {
  TYPESAFE_API_KEY: 'mock',
  STANDING_JEV_URL: `http://127.0.0.1:${jev.address().port}`,
  STANDING_CHECKPOINT_SECONDS: '86400',
  STANDING_JEV_REQUESTS_PER_MINUTE: '100000000',
};

const subject = { agent_id: 'agent-0', scope: 'repo:shop' };
const buildCall = (command) => ({
  ...subject,
  session_id: 'today',
  tool: 'Bash',
  input: { command },
  cwd: '/srv/shop',
});
const loads = {
  'no Jev request': [buildCall('git status')],
  'with call ids': [{ call_id: '', ...buildCall('git status') }],
  // Distinct calls, so that no judgment is cached.
  'mock Jev, session read': Array.from({ length: 5_000 }, (_, index) =>
    buildCall(`npm test -- cart-${index}`),
  ),
};

async function seedHistory(service) {
  const [start, url] = [performance.now(), readDatabaseUrl(service)];
  // About 3% of the events are tasks and repairs.
  await fillLedger(url, { agents: 1, events: Math.round(past * 1.03) });
  await extendLedger(url, { root: subject.agent_id, events });
  const restore = { ...subject, action: 'restore', reason: 'Start level', supervision_seconds: 0 };
  await sendRequest(service, '/v1/overrides', restore);
  console.log(`Filled ${events} events in ${((performance.now() - start) / 1_000).toFixed(0)} s`);
}

async function requireAllowed(service, body) {
  const { body: reply } = await sendRequest(service, '/v1/decide', body);
  if (reply.decision !== 'allow') throw new Error(JSON.stringify(reply));
}

async function compareServices(services, bodies) {
  const runs = services.map(() => ({ rates: [], mediansMs: [] }));
  const judgedBefore = judged;
  let requests = 0;
  for (let round = 0; round <= rounds; round += 1) {
    for (const index of round % 2 ? [0, 1] : [1, 0]) {
      const target = { ...services[index], path: '/v1/decide' };
      const many = await measureThroughput(target, bodies, { connections: 64, seconds });
      requests += many.requests;
      // The first round warms up.
      if (round === 0) continue;
      const one = await measureThroughput(target, bodies, { connections: 1, seconds: 1 });
      requests += one.requests;
      runs[index].rates.push(many.perSecond);
      runs[index].mediansMs.push(one.medianMs);
    }
  }
  const [rate, emptyRate] = runs.map(({ rates }) => computeQuantile(rates, 0.5));
  const [ms, emptyMs] = runs.map(({ mediansMs }) => computeQuantile(mediansMs, 0.5));
  return {
    'a second': Math.round(rate),
    'a second, empty': Math.round(emptyRate),
    'rate ratio': Number((rate / emptyRate).toFixed(2)),
    'median ms': ms,
    'median ms, empty': emptyMs,
    'median ratio': Number((ms / emptyMs).toFixed(2)),
    'share judged': Number(((judged - judgedBefore) / requests).toFixed(2)),
  };
}

const services = await Promise.all([startService(settings), startService(settings)]);
try {
  await seedHistory(services[0]);
  const task = { ...buildCall('npm test'), task: 'Fix the failing cart test' };
  for (const service of services) await requireAllowed(service, task);
  const results = {};
  for (const [name, bodies] of Object.entries(loads))
    results[name] = await compareServices(services, bodies);
  console.table(results);
} finally {
  await Promise.all(services.map(({ stop }) => stop()));
  jev.close();
}
