// Verification, checkpoints and search on a large ledger. Linux only, because it reads /proc.
// Usage: node bench/verify.js [EVENTS] [AGENTS]
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { StandingClient } from '#client';
import { fillLedger } from './support/ledger.js';
import { readDatabaseUrl, startService } from './support/service.js';

const [events = 1_000_000, agents = 100_000] = process.argv.slice(2).map(Number);
const service = await startService({ STANDING_CHECKPOINT_SECONDS: '86400' });
const client = new StandingClient(service);
const { ledger } = client;

const readProcFile = (name) => readFileSync(`/proc/${service.pid}/${name}`, 'utf8');
const readPeakMegabytes = () => Math.round(/VmHWM:\s+(\d+)/.exec(readProcFile('status'))[1] / 1024);
function readCpuSeconds() {
  const [user, system] = readProcFile('stat').split(') ')[1].split(' ').slice(11);
  return (Number(user) + Number(system)) / 100;
}

async function measureOperation(name, work) {
  const [start, cpuBefore] = [performance.now(), readCpuSeconds()];
  const result = await work();
  const [wall, cpu] = [(performance.now() - start) / 1_000, readCpuSeconds() - cpuBefore];
  console.log(
    `${name}: ${wall.toFixed(3)} s, service CPU ${cpu.toFixed(2)} s, peak ${readPeakMegabytes()} MB`,
  );
  if (result?.faults?.length > 0) throw new Error(JSON.stringify(result.faults));
  return { wall, cpu };
}

const sendDecision = () => client.decide({ agent_id: 'live', session_id: 's', tool: 'deploy' });

async function verifyWhileDeciding() {
  const waitsMs = [];
  const verified = ledger.verify();
  while (!(await Promise.race([verified, sleep(100)]))) {
    const start = performance.now();
    await sendDecision();
    waitsMs.push(performance.now() - start);
  }
  waitsMs.sort((one, other) => one - other);
  const [median, longest] = [waitsMs[waitsMs.length >> 1], waitsMs.at(-1)].map(Math.round);
  console.log(`${waitsMs.length} decisions meanwhile: median ${median} ms, longest ${longest} ms`);
  return verified;
}

try {
  await fillLedger(readDatabaseUrl(service), { agents, events });
  console.log(`before any audit: peak ${readPeakMegabytes()} MB`);
  await measureOperation('first checkpoint', () => ledger.checkpoint());
  await sendDecision();
  await measureOperation('checkpoint after one call', () => ledger.checkpoint());
  const { wall, cpu } = await measureOperation('verify', verifyWhileDeciding);
  console.log(`${Math.round(events / wall)} events/s, ${Math.round(events / cpu)} per CPU second`);
  for (const query of [{}, { agent_id: 'agent-7' }, { verdict: 'deny' }, { scope: 'none' }]) {
    await measureOperation(`search ${JSON.stringify(query)}`, () => ledger.events(query));
  }
} finally {
  await service.stop();
}
