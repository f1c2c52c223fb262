import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import pg from 'pg';
import { startPrivateCluster } from '#local-runtime/postgres';

const cleanups = [];

afterEach(async () => {
  while (cleanups.length > 0) await cleanups.pop()();
});

export const registerTestCleanup = (cleanup) => cleanups.push(cleanup);

/** Creates a directory with mode 0700, like /root. */
export function createPrivateDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'standing-postgres-'));
  registerTestCleanup(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export const createHome = () => join(createPrivateDirectory(), 'home');

export const getClusterPath = (home, ...segments) => join(home, 'postgres', ...segments);

export async function startTestCluster(home, onProblem?) {
  const cluster = await startPrivateCluster({ home, onProblem });
  registerTestCleanup(() => cluster.stop());
  return cluster;
}

export async function runQuery(url, sql, values?) {
  const client = new pg.Client(url).on('error', () => undefined);
  await client.connect();
  try {
    return (await client.query(sql, values)).rows;
  } finally {
    await client.end();
  }
}

export const writeNote = (url) => runQuery(url, "CREATE TABLE note AS SELECT 'kept' AS text");

export const readNote = async (url) => (await runQuery(url, 'SELECT text FROM note'))[0].text;

export const readServerPid = (home) =>
  Number.parseInt(readFileSync(getClusterPath(home, 'data', 'postmaster.pid'), 'utf8'), 10);

export const describeProcess = (pid, field) =>
  spawnSync('ps', ['-ww', '-o', `${field}=`, '-p', String(pid)], {
    encoding: 'utf8',
  }).stdout.trim();

export const isRunning = (pid) => /^[^Z]/.test(describeProcess(pid, 'stat'));
