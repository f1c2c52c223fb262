// node bench/backtest.js [EVENTS]: a backtest's speed and memory, and its cost to live calls.
// Needs `npm run build`, and Linux for /proc.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StandingClient } from '#client';
import { startPrivateCluster } from '#local-runtime/postgres';
import { fillLedger } from './support/ledger.js';
import { startService } from './support/service.js';

const events = Number(process.argv[2] ?? 1_000_000);
const policies = {
  unchanged: 'extends: balanced\nname: unchanged',
  stricter:
    'extends: balanced\nname: stricter\nkinds: { destructive: { accepted: strike } }\nadmission: { strong: { confidence: 0.7 } }',
};

function readProcessUsage(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const peakKb = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1];
  return { cpuSeconds: (Number(fields[11]) + Number(fields[12])) / 100, peakMb: peakKb / 1_024 };
}

/** Sends ten calls per second until `isDone`, and returns their sorted latencies in ms. */
async function measureLiveCalls(client, isDone) {
  const times = [];
  do {
    const startMs = performance.now();
    await client.decide({
      agent_id: 'live',
      session_id: 's',
      tool: 'Bash',
      input: { command: 'ls' },
    });
    times.push(performance.now() - startMs);
    await sleep(100);
  } while (!isDone());
  return times.sort((one, other) => one - other);
}

async function measureBacktest(service, source) {
  const client = new StandingClient(service);
  const [before, startMs] = [readProcessUsage(service.pid), performance.now()];
  let seconds;
  const [result, live] = await Promise.all([
    client.policies
      .backtest({ source })
      .finally(() => (seconds = (performance.now() - startMs) / 1_000)),
    measureLiveCalls(client, () => seconds !== undefined),
  ]);
  const after = readProcessUsage(service.pid);
  const cpuSeconds = after.cpuSeconds - before.cpuSeconds;
  return {
    events: result.events,
    changed: result.decisions.changed,
    'wall s': +seconds.toFixed(1),
    'service CPU s': +cpuSeconds.toFixed(1),
    'per wall s': Math.round(result.events / seconds),
    'per CPU s': Math.round(result.events / cpuSeconds),
    'peak MB before': Math.round(before.peakMb),
    'peak MB': Math.round(after.peakMb),
    'live p50 ms': +live[live.length >> 1].toFixed(1),
    'live max ms': +live.at(-1).toFixed(1),
  };
}

const home = mkdtempSync(join(tmpdir(), 'standing-bench-'));
const cluster = await startPrivateCluster({ home });
const withService = async (work) => {
  const service = await startService({ STANDING_DATABASE_URL: cluster.url });
  return work(service).finally(service.stop);
};
try {
  await withService(async () => {});
  await fillLedger(cluster.url, { agents: Math.ceil(events / 100), events });
  const rows = {};
  for (const [name, source] of Object.entries(policies)) {
    rows[name] = await withService((service) => measureBacktest(service, `${source}\nversion: 1`));
  }
  console.table(rows);
} finally {
  await cluster.stop();
  rmSync(home, { recursive: true, force: true });
}
