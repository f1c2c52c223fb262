// What Standing adds to a judged call while many are in flight, on the real sessions' calls.
// Usage: node bench/jev-load.js DATA_DIRECTORY [--in-flight 100,300,1000] [--seconds 10]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { Guard } from '#guard';
import { startLightJev } from './support/light-jev.js';
import { measureAtRate, loadRealCalls, readResidentMegabytes } from './support/load.js';
import { sendRequest, startService } from './support/service.js';

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    'in-flight': { type: 'string', default: '100,300,1000' },
    seconds: { type: 'string', default: '10' },
  },
});
const latencyMs = 300;
const levels = values['in-flight'].split(',').map(Number);
const readText = (path) => readFileSync(path, 'utf8');

/** Returns the CPU time of `pid` and its exited children, from 10 ms clock ticks. */
const readCpuMs = (pid) =>
  readText(`/proc/${pid}/stat`)
    .split(') ')[1]
    .split(' ')
    .slice(11, 15)
    .reduce((sum, ticks) => sum + ticks * 10, 0);

function readDatabaseCpuMs({ home }) {
  const [pid] = readText(join(home, 'postgres/data/postmaster.pid')).split('\n');
  const children = readText(`/proc/${pid}/task/${pid}/children`).trim().split(' ');
  return [pid, ...children].reduce((sum, childPid) => sum + readCpuMs(childPid), 0);
}

const guard = new Guard();
const calls = loadRealCalls(1_000)
  .filter(({ tool, input, cwd }) =>
    ['routine', 'unknown'].includes(guard.call(tool, input, { cwd }).class),
  )
  .map((call) => ({ ...call, task: 'Fix the failing test, and leave the public API as it is.' }));
const jev = await startLightJev({ latencyMs });
const service = await startService({
  ...jev.env,
  STANDING_JEV_IN_FLIGHT_MAX: '4096',
  STANDING_JEV_DEADLINE_MS: '30000',
});

async function measureLoad(inFlight, seconds) {
  const perSecond = (inFlight * 1_000) / latencyMs;
  const total = Math.round(perSecond * seconds);
  const sampleCpuMs = () => [
    readCpuMs(service.pid),
    readDatabaseCpuMs(service),
    readCpuMs(jev.pid),
    readCpuMs(process.pid),
  ];
  const [before, { answered }] = [sampleCpuMs(), await jev.counts()];
  const load = { perSecond, seconds, connections: Math.ceil(inFlight * 1.5) };
  const { medianMs, p99Ms } = await measureAtRate({ ...service, path: '/v1/decide' }, calls, load);
  const [server, database, mock, driver] = sampleCpuMs().map((ms, index) =>
    Math.round(((ms - before[index]) * 1_000) / total),
  );
  if ((await sendRequest(service, '/v1/status')).body.jev.failures > 0)
    throw new Error('Some calls were not judged');
  return {
    'in flight': inFlight,
    'calls/s': Math.round(perSecond),
    'sent to Jev': `${(await jev.counts()).answered - answered}/${total}`,
    'added median ms': +(medianMs - latencyMs).toFixed(1),
    'added p99 ms': +(p99Ms - latencyMs).toFixed(1),
    'server µs': server,
    'database µs': database,
    'mock and driver µs': mock + driver,
    MB: Math.round(readResidentMegabytes(service.pid)),
  };
}

try {
  await measureLoad(levels[0], Number(values.seconds));
  const rows = [];
  for (const inFlight of levels) rows.push(await measureLoad(inFlight, Number(values.seconds)));
  console.table(rows);
} finally {
  await service.stop();
  jev.stop();
}
