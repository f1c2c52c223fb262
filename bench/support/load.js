import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { computeQuantile, readRows } from './data.js';

const script = fileURLToPath(new URL('load.lua', import.meta.url));

/** Distributes the real sessions' calls over `agents` agents, repeating until each has one. */
export function loadRealCalls(agents) {
  const calls = readRows('sessions/sessions.jsonl').flatMap(({ id, cwd, calls }) =>
    calls.map((call) => ({ session_id: id, ...call, cwd })),
  );
  // A stride coprime with the call count interleaves the sessions.
  return Array.from({ length: Math.max(calls.length, agents) }, (_, n) => ({
    agent_id: `agent-${n % agents}`,
    ...calls[(n * 7_919) % calls.length],
  }));
}

/** Runs closed-loop load with wrk over `connections` connections. Any error fails the run. */
export async function measureThroughput(
  { url, path, key = 'none' },
  bodies,
  { connections, seconds },
) {
  const directory = mkdtempSync(join(tmpdir(), 'standing-load-'));
  const file = join(directory, 'bodies.jsonl');
  writeFileSync(file, bodies.map((body) => JSON.stringify(body)).join('\n'));
  const options = ['-t1', `-c${connections}`, `-d${seconds}s`, '--timeout', '10s', '-s', script];
  const { stdout } = await promisify(execFile)('wrk', [
    ...options,
    url + path,
    '--',
    file,
    key,
    randomUUID(),
  ]).finally(() => rmSync(directory, { recursive: true }));
  const result = JSON.parse(stdout.trim().split('\n').at(-1));
  if (result.errors > 0) throw new Error(`${url}${path} failed ${result.errors} requests`);
  return { ...result, perSecond: result.requests / result.seconds };
}

/** Runs open-loop load. Latency includes the time spent waiting for a free connection. */
export async function measureAtRate(
  { url, path, key = 'none' },
  bodies,
  { perSecond, seconds, connections = 256 },
) {
  const { hostname, port } = new URL(url);
  const head = `POST ${path} HTTP/1.1\r\nHost: ${hostname}\r\nAuthorization: Bearer ${key}\r\nContent-Type: application/json\r\n`;
  const requests = bodies
    .map((body) => JSON.stringify(body))
    .map((text) => Buffer.from(`${head}Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`));
  const total = Math.round(perSecond * seconds);
  const [idle, waiting, latenciesMs] = [[], [], []];
  let errors = 0;
  const dispatchRequests = () => {
    while (idle.length > 0 && waiting.length > 0) {
      const [connection, { n, dueMs }] = [idle.pop(), waiting.shift()];
      Object.assign(connection, { dueMs, reply: '' }).socket.write(requests[n % requests.length]);
    }
  };
  const pool = Array.from({ length: connections }, () => {
    const connection = {
      socket: connect({ host: hostname, port, noDelay: true }).setEncoding('latin1'),
    };
    connection.socket.on('data', (text) => {
      connection.reply += text;
      const length = Number(/content-length: (\d+)/i.exec(connection.reply)?.[1]);
      if (connection.reply.length !== connection.reply.indexOf('\r\n\r\n') + 4 + length) return;
      if (!connection.reply.startsWith('HTTP/1.1 200')) errors += 1;
      latenciesMs.push(performance.now() - connection.dueMs);
      idle.push(connection);
      dispatchRequests();
    });
    return connection;
  });
  await Promise.all(pool.map(({ socket }) => once(socket, 'connect')));
  idle.push(...pool);
  const startMs = performance.now();
  for (let n = 0; latenciesMs.length < total; await sleep(1)) {
    const nowMs = performance.now();
    for (; n < Math.min(total, ((nowMs - startMs) * perSecond) / 1_000); n += 1)
      waiting.push({ n, dueMs: nowMs });
    dispatchRequests();
  }
  for (const { socket } of pool) socket.destroy();
  if (errors > 0) throw new Error(`${url}${path} failed ${errors} requests`);
  return { medianMs: computeQuantile(latenciesMs, 0.5), p99Ms: computeQuantile(latenciesMs, 0.99) };
}

export const readResidentMegabytes = (pid) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1_024;
