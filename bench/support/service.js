import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const standingBin = fileURLToPath(new URL('../../bin/standing.js', import.meta.url));

/** Starts `standing serve` with default settings in a temporary home. */
export async function startService(env = {}) {
  const home = mkdtempSync(join(tmpdir(), 'standing-bench-'));
  const key = randomUUID();
  const settings = {
    STANDING_HOME: home,
    STANDING_PORT: '0',
    STANDING_ADMIN_KEY: key,
    STANDING_LOG_LEVEL: 'warn',
  };
  const child = spawn(process.execPath, [standingBin, 'serve'], {
    env: { PATH: process.env.PATH, ...settings, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const [banner] = await Promise.race([once(child.stdout, 'data'), ended]);
  const url = /listening on (\S+)/.exec(banner)?.[1];
  if (!url) throw new Error('standing serve did not start');
  const stopService = async () => {
    child.kill();
    await ended;
    rmSync(home, { recursive: true, force: true });
  };
  return { url, key, home, pid: child.pid, stop: stopService };
}

const agent = new Agent({ keepAlive: true });

export async function sendRequest({ url, key }, path, body) {
  const headers = { authorization: `Bearer ${key}` };
  const sent = request(url + path, { method: body ? 'POST' : 'GET', headers, agent });
  const [response] = await once(sent.end(body && JSON.stringify(body)), 'response');
  return { status: response.statusCode, body: await json(response) };
}

/** Returns the URL of a running service's private database. */
export function readDatabaseUrl({ home }) {
  const readPostgresFile = (path) => readFileSync(join(home, 'postgres', path), 'utf8');
  const port = readPostgresFile('data/postmaster.pid').split('\n')[3];
  return `postgres://standing:${readPostgresFile('password').trim()}@127.0.0.1:${port}/postgres`;
}

/** Returns the reply's body, and throws unless the request succeeded. */
export async function sendChecked(service, path, body) {
  const reply = await sendRequest(service, path, body);
  if (reply.status >= 300) throw new Error(JSON.stringify(reply.body));
  return reply.body;
}
